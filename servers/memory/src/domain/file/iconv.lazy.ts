import iconv from 'iconv-lite';

export const { decode, getDecoder } = iconv;
