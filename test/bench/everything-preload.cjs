// Loaded into each server that the benchmark starts. It keeps the official server, which listens on every
// interface, on loopback, and answers the benchmark's questions about the process.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, ...rest) {
  this.once('listening', () => process.send({ port: this.address().port }));
  return listen.call(this, 0, '127.0.0.1', ...rest.filter((argument) => typeof argument === 'function'));
};

process.on('message', (question) => {
  if (question === 'heap') globalThis.gc();
  const { user, system } = process.cpuUsage();
  process.send({ heapBytes: process.memoryUsage().heapUsed, cpuMs: (user + system) / 1000 });
});
