import pg from 'pg';

export const { Client, Pool, types } = pg;
