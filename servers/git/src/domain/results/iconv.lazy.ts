import iconv from 'iconv-lite';

export const { decode, encodingExists, getDecoder } = iconv;
