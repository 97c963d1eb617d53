export { pool } from 'workerpool';
