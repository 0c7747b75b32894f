// A recorder that lets a native server decide when to profile. Each session gets a file.
//
//   node docs/examples/listen.js SOCKET FOLDER
import { once } from 'node:events';
import path from 'node:path';
import { fileSink, openDevice } from 'halprof';

const [socket, folder] = process.argv.slice(2);
const device = await openDevice();

let [count, file] = [0, ''];
await device.listen(socket, {
  onBegin() {
    file = path.join(folder, `server-${process.pid}-${++count}.halprof`);
    return { families: ['host-execution', 'dispatch-events'], sink: fileSink(file) };
  },
  onEnd: ({ complete }) => console.log(`${complete ? 'Complete' : 'Incomplete'}: ${file}`),
});

// A device does not keep Node alive, and nor does a signal handler.
const keepAlive = setInterval(() => {}, 1 << 30);
const interrupted = once(process, 'SIGINT');
console.log(`Listening at ${socket}`);
await interrupted;
clearInterval(keepAlive);
await device.close();
