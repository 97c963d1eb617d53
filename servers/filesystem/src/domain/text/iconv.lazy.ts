import iconv from 'iconv-lite';

export const { decode, encode, encodingExists } = iconv;
