// Opens a file in headless Chromium, through the DevTools pipe.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { debianRoot } from './debian.js';
import { scratchPath } from './scratch.js';

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-lcd-text',
  '--hide-scrollbars',
];

/** The Chromium on the PATH, or else Debian's, unpacked into `.tools/`. */
export function chromium() {
  if (spawnSync('chromium', ['--version']).status === 0) {
    return { program: 'chromium', env: process.env, unpacked: false };
  }
  const root = debianRoot('chromium', ['chromium-headless-shell', 'fonts-dejavu-core']);
  const libraries = ['usr/lib', 'lib'].flatMap((folder) =>
    ['', 'pulseaudio'].map((inner) => path.join(root, folder, 'x86_64-linux-gnu', inner)),
  );
  const fonts = scratchPath('fonts.conf');
  const folders = `<dir>${root}/usr/share/fonts</dir><cachedir>${scratchPath('fonts')}</cachedir>`;
  fs.writeFileSync(
    fonts,
    `<fontconfig><include>/etc/fonts/conf.d</include>${folders}</fontconfig>`,
  );
  return {
    program: path.join(root, 'usr/lib/chromium/chromium-headless-shell'),
    env: { ...process.env, LD_LIBRARY_PATH: libraries.join(':'), FONTCONFIG_FILE: fonts },
    unpacked: true,
  };
}

/** Returns `send(method, params, sessionId)`, and fills `events`. */
function connect(child, events) {
  const waiting = new Map();
  let [pending, log] = ['', ''];
  child.stderr.on('data', (text) => (log += text));
  child.on('close', () =>
    waiting.forEach((done) => done({ error: { message: `Chromium ended: ${log}` } })),
  );
  child.stdio[3].on('error', () => {}); // Reported on close, with the log.
  child.stdio[4].on('error', () => {});
  child.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (pending + text).split('\0');
    pending = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) {
      if (message.id) waiting.get(message.id)(message);
      else events.push(message);
    }
  });
  return async (method, params, sessionId) => {
    const id = waiting.size + 1;
    child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((done) => waiting.set(id, done));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

/** Calls `use({ evaluate, screenshot, events })` once `file` has loaded in `browser`. */
export async function withPage(browser, file, { width, height, dark = false }, use) {
  // The sandbox refuses root, and its helper works only when installed.
  const sandbox = browser.unpacked || process.getuid() === 0 ? ['--no-sandbox'] : [];
  const args = [...FLAGS, ...sandbox, `--user-data-dir=${scratchPath('profile')}`];
  const stdio = ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'];
  const child = spawn(browser.program, args, { env: browser.env, stdio });
  const closed = once(child, 'close');
  const events = [];
  const send = connect(child, events);
  try {
    const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const call = (method, params = {}) => send(method, params, sessionId);
    const evaluate = async (inPage, ...args) => {
      const expression = `(${inPage})(...${JSON.stringify(args)})`;
      const params = { expression, returnByValue: true, awaitPromise: true };
      const { result, exceptionDetails } = await call('Runtime.evaluate', params);
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    };
    await call('Emulation.setDeviceMetricsOverride', {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: false,
    });
    await call('Emulation.setEmulatedMedia', {
      features: [{ name: 'prefers-color-scheme', value: dark ? 'dark' : 'light' }],
    });
    await Promise.all(['Network', 'Log', 'Runtime'].map((domain) => call(`${domain}.enable`)));
    await call('Page.navigate', { url: pathToFileURL(file).href });
    await evaluate(
      `() => document.readyState === 'complete' || new Promise((done) => (onload = done))`,
    );
    const screenshot = async () =>
      Buffer.from((await call('Page.captureScreenshot')).data, 'base64');
    return await use({ evaluate, screenshot, events });
  } finally {
    await send('Browser.close').catch(() => child.kill());
    await closed;
  }
}
