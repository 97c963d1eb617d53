// `npm start`: the plumbline-mcp command of this checkout, installed and built first if need be.
import { ensureBuilt } from './ensure-built.js';

if (process.argv.length === 2) process.argv.push('demo');
const [, , command = '', ...words] = process.argv;
const namesMemory = ['config', 'call', 'list'].includes(command) && words.includes('memory');
ensureBuilt({ sqlite: namesMemory || ['doctor', 'memory'].includes(command) });

// npm runs scripts in the checkout, but relative paths were typed where the user stands.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import('../bin.cjs');
