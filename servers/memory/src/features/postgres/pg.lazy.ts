import pg from 'pg';

export { Pool } from 'tarn';
export const { Client, types } = pg;
