// `npm start`: the plumbline-mcp command of this checkout, installed and built first if need be.
import { ensureBuilt } from './ensure-built.js';

if (process.argv.length === 2) process.argv.push('demo');
ensureBuilt({ sqlite: ['demo', 'doctor', 'memory'].some((word) => process.argv.slice(2, 4).includes(word)) });

// npm runs scripts in the checkout, but relative paths were typed where the user stands.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import('../bin.cjs');
