/** Four bytes for each pixel: red, green, blue and alpha. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/**
 * Each new pixel is the mean of those that it covers, on white where they are transparent. The libraries' own filters
 * work on a copy in floating point, which for a photo takes several hundred megabytes.
 */
export function shrink({ data, width, height }: Pixels, scale: number): Pixels {
  const [newWidth, newHeight] = [
    Math.max(1, Math.floor(width * scale)),
    Math.max(1, Math.floor(height * scale)),
  ];
  const result = new Uint8Array(newWidth * newHeight * 4).fill(255);
  for (let y = 0, at = 0; y < newHeight; y++) {
    const [top, bottom] = [Math.floor((y * height) / newHeight), Math.floor(((y + 1) * height) / newHeight)];
    for (let x = 0; x < newWidth; x++, at += 4) {
      const left = Math.floor((x * width) / newWidth);
      const right = Math.floor(((x + 1) * width) / newWidth);
      for (let channel = 0; channel < 3; channel++) {
        let ink = 0;
        for (let row = top; row < bottom; row++) {
          for (let from = (row * width + left) * 4; from < (row * width + right) * 4; from += 4) {
            ink += (255 - (data[from + channel] as number)) * (data[from + 3] as number);
          }
        }
        result[at + channel] = 255 - Math.round(ink / (255 * (bottom - top) * (right - left)));
      }
    }
  }
  return { data: result, width: newWidth, height: newHeight };
}

/** Applies an EXIF orientation, 1 to 8. It follows shrinking, where it costs a tenth of what the decoder's would. */
export function upright(pixels: Pixels, orientation = 1): Pixels {
  if (orientation < 2 || orientation > 8) return pixels;
  const isTurned = orientation >= 5;
  const [width, height] = isTurned ? [pixels.height, pixels.width] : [pixels.width, pixels.height];
  const [flipsX, flipsY] = [[2, 3, 6, 7].includes(orientation), [3, 4, 7, 8].includes(orientation)];
  const from = new Uint32Array(pixels.data.buffer);
  const to = new Uint32Array(from.length).map((_, at) => {
    const x = flipsX ? width - 1 - (at % width) : at % width;
    const y = flipsY ? height - 1 - Math.floor(at / width) : Math.floor(at / width);
    return from[isTurned ? x * pixels.width + y : y * width + x] as number;
  });
  return { data: new Uint8Array(to.buffer), width, height };
}
