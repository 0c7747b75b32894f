// The published declarations, as a user with TypeScript's strictest settings sees them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileSink, flightRecorder, teeSink } from 'halprof';
import ts from 'typescript';
import { root } from '../../scripts/tools.js';
import { withCapture } from '../support/reading.js';
import { deviceFor } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';

const STRICTEST = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noUncheckedSideEffectImports: true,
  verbatimModuleSyntax: true,
  isolatedModules: true,
  erasableSyntaxOnly: true,
  skipLibCheck: false,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2022,
  lib: ['lib.es2022.d.ts'],
  types: ['node'],
  typeRoots: [`${root}/node_modules/@types`],
};
const DIST = path.join(root, 'dist/');
const entryPoints = Object.entries(JSON.parse(fs.readFileSync(`${root}/package.json`)).exports)
  .filter(([, { types }]) => types)
  .map(([name]) => path.posix.join('halprof', name));

const project = scratchPath('project');
const main = `${project}/main.mts`;
fs.mkdirSync(`${project}/node_modules`, { recursive: true });
fs.symlinkSync(root, `${project}/node_modules/halprof`);
fs.writeFileSync(
  main,
  entryPoints.map((name, i) => `export * as entry${i} from '${name}';\n`).join(''),
);
const program = ts.createProgram([main], STRICTEST);
const checker = program.getTypeChecker();
const isOurs = (symbol) => symbol?.declarations?.[0]?.getSourceFile().fileName.startsWith(DIST);

test('the declarations of every entry point compile', () => {
  const files = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName === main || fileName.startsWith(DIST));
  assert.ok(files.length > entryPoints.length);
  const faults = [
    ...program.getOptionsDiagnostics(),
    ...files.flatMap((file) => program.getSemanticDiagnostics(file)),
  ];
  const host = {
    getCanonicalFileName: String,
    getCurrentDirectory: () => root,
    getNewLine: () => '\n',
  };
  assert.equal(ts.formatDiagnostics(faults, host), '');
});

/** The optional properties of all that a user can pass to the exports of `module`, at any depth. */
function optionalInputs(module) {
  const found = new Set();
  const seen = { passed: new Set(), received: new Set() };
  function visit(type, role) {
    if (seen[role].has(type)) return;
    seen[role].add(type);
    if (type.isUnionOrIntersection()) return type.types.forEach((part) => visit(part, role));
    if (!(type.flags & ts.TypeFlags.Object)) return;
    if (type.objectFlags & ts.ObjectFlags.Reference)
      checker.getTypeArguments(type).forEach((argument) => visit(argument, role));
    for (const signature of isOurs(type.symbol) ? type.getCallSignatures() : []) {
      const opposite = role === 'passed' ? 'received' : 'passed';
      signature.parameters.forEach((parameter) =>
        visit(checker.getTypeOfSymbol(parameter), opposite),
      );
      visit(signature.getReturnType(), role);
    }
    // An instance of a class, such as a Capture, is only ever handed back.
    const inner = type.isClass() ? 'received' : role;
    for (const property of type.getProperties().filter(isOurs)) {
      if (inner === 'passed' && property.flags & ts.SymbolFlags.Optional) found.add(property);
      visit(checker.getTypeOfSymbol(property), inner);
    }
  }
  visit(checker.getTypeOfSymbol(module), 'received');
  return [...found];
}

test('an optional option or field may be given as undefined', () => {
  const stable = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(main)))
    .filter((_, i) => entryPoints[i] !== 'halprof/experimental');
  const declarations = stable.flatMap(optionalInputs).map((property) => property.declarations[0]);
  const named = (list) => [
    ...new Set(
      list.map(
        (node) => `${path.relative(DIST, node.getSourceFile().fileName)}: ${node.name.getText()}`,
      ),
    ),
  ];
  for (const name of ['overwrite', 'queue', 'poolId', 'loadSize', 'sampleEvery', 'nameBy'])
    assert.ok(
      declarations.some((node) => node.name.getText() === name),
      `${name} is reached`,
    );

  const takesUndefined = (node) =>
    ts.isMethodSignature(node) ||
    checker.isTypeAssignableTo(checker.getUndefinedType(), checker.getTypeFromTypeNode(node.type));
  const lacking = declarations.filter((node) => !takesUndefined(node));
  assert.deepEqual(named(lacking), [], 'declare each as `name?: Type | undefined`');
});

test('and undefined is then the same as absent', async (t) => {
  const [sdk] = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(main)),
  );
  const types = checker.getExportsOfModule(checker.getAliasedSymbol(sdk));
  const withUndefined = (typeName, given) => {
    const type = checker.getDeclaredTypeOfSymbol(types.find(({ name }) => name === typeName));
    const blanks = type.getProperties().map(({ name }) => [name, undefined]);
    assert.ok(blanks.length > 0, typeName);
    return { ...Object.fromEntries(blanks), ...given };
  };

  async function use(as) {
    const device = await deviceFor(t, as('DeviceOptions', { driver: 'host' }));
    const { index } = device.registerDevice(
      as('PhysicalDeviceOptions', { name: 'toy', tickFrequencyHz: 1e9 }),
    );
    device.registerExecutable(as('ExecutableOptions', { functions: ['gemm'] }));
    device.registerCommandBuffer(as('CommandBufferOptions'));
    const recorder = device.createRecorder(as('RecorderOptions', { device: index }));
    const file = scratchPath();
    const sink = teeSink(
      fileSink(file, as('FileSinkOptions')),
      flightRecorder(as('FlightRecorderOptions')),
    );
    const families = [
      'queue-events',
      'memory-events',
      'host-execution',
      'dispatch-events',
      'device-queue-events',
    ];
    const filter = as('CaptureFilter');
    const session = await device.beginProfiling(as('ProfilingOptions', { families, sink, filter }));
    const ticks = { startTick: 100, endTick: 300 };
    recorder.queueEvent(as('QueueEventFields', { type: 'copy' }));
    recorder.memoryEvent(as('MemoryEventFields', { type: 'buffer-allocate' }));
    recorder.hostExecution(as('HostExecutionFields', { startNs: 1, endNs: 2 }));
    recorder.dispatch(as('DispatchFields', ticks));
    recorder.deviceQueueEvent(as('DeviceQueueEventFields', { type: 'copy', ...ticks }));
    recorder.call(as('CallFields', { name: 'submit', startNs: 1 }));
    recorder.mark('mark', as('RangeOptions'));
    await session.end(as('EndOptions'));
    return withCapture(file, async (capture) => {
      const events = [];
      for await (const { type, records } of capture.chunks())
        if (type.endsWith('-events'))
          events.push(...records.map((record) => ({ ...record, ...VARYING })));
      await capture.export('csv', scratchPath('rows.csv'), as('ExportOptions'));
      const { kernels, complete } = await capture.summary(as('SummaryOptions'));
      return { events, kernels, complete, diff: await capture.diff(capture, as('DiffOptions')) };
    });
  }
  const VARYING = { eventId: 0, rangeId: 0, hostTimeNs: 0, threadId: 0, streamId: 0 };
  const plain = await use((_, given = {}) => given);
  assert.equal(plain.events.length, 6);
  assert.deepEqual(await use(withUndefined), plain);
});
