// A system that has glibc 2.28, a shell and nothing else: no Node, compiler, libstdc++ or coreutils.
import fs from 'node:fs';
import os from 'node:os';
import { sysroot } from '../../scripts/package/toolchain.js';
import { root } from '../../scripts/tools.js';
import { shellsPrefix } from '../support/environments.js';

/**
 * The words that run `command` there, with the variables `env` and no others. The checkout's tests
 * and tools and the temporary folder keep their paths, and are on no search path.
 */
export function onOldSystem(command, env = {}) {
  const shells = shellsPrefix();
  const tools = fs.realpathSync(`${root}/.tools`);
  return [
    `${shells}/bin/bwrap`,
    ...['--die-with-parent', '--proc', '/proc', '--dev', '/dev', '--ro-bind', '/sys', '/sys'],
    ...['--ro-bind', `${sysroot()}/lib64`, '/lib64', '--symlink', `${shells}/bin/bash`, '/bin/sh'],
    ...['--bind', os.tmpdir(), os.tmpdir(), '--ro-bind', tools, tools],
    ...['--ro-bind', `${root}/test`, `${root}/test`, '--clearenv'],
    ...Object.entries({ PATH: '/none', TMPDIR: os.tmpdir(), ...env }).flatMap((pair) => [
      '--setenv',
      ...pair,
    ]),
    ...command,
  ];
}
