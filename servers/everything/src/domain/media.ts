/** A plumb bob, 16 by 16 pixels. */
export const PNG = {
  mimeType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAO0lEQVR42mNgwAOioqL+gzADuWDUAAoNONKn8R8ZU6SZJENwaSbakIE3gOIwoEosUMUAZEPITonEGAAAlFOZMfFNaIgAAAAASUVORK5CYII=',
};

export const ICONS = [{ src: `data:image/png;base64,${PNG.data}`, mimeType: PNG.mimeType, sizes: ['16x16'] }];

const SAMPLE_RATE = 8000;

/** A tenth of a second of the note A, as 8-bit mono PCM. */
export function beep(): { mimeType: string; data: string } {
  const samples = Uint8Array.from(
    { length: SAMPLE_RATE / 10 },
    (_, index) => 128 + 64 * Math.sin((2 * Math.PI * 440 * index) / SAMPLE_RATE),
  );
  const [pcm, channels, bytesPerSample] = [1, 1, 1];
  const format = Buffer.concat([
    littleEndian(pcm, 2),
    littleEndian(channels, 2),
    littleEndian(SAMPLE_RATE, 4),
    littleEndian(SAMPLE_RATE * bytesPerSample, 4),
    littleEndian(bytesPerSample, 2),
    littleEndian(8 * bytesPerSample, 2),
  ]);
  const wave = chunk('RIFF', Buffer.from('WAVE'), chunk('fmt ', format), chunk('data', samples));
  return { mimeType: 'audio/wav', data: wave.toString('base64') };
}

function chunk(name: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(name), littleEndian(body.length, 4), body]);
}

function littleEndian(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntLE(value, 0, size);
  return bytes;
}
