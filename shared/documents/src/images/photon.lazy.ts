/// <reference path="../libraries.d.ts" />
import { readFileSync } from 'node:fs';
import { initPhoton, PhotonImage } from '@cf-wasm/photon/others';
import wasmPath from '@cf-wasm/photon/photon.wasm';
import { type Pixels, shrink } from './pixels.ts';

// The package's entry for Node decodes these bytes from text, which takes 80 MB more.
const library = initPhoton.sync({
  module: new (Reflect.get(globalThis, 'WebAssembly').Module)(
    readFileSync(new URL(wasmPath, import.meta.url)),
  ),
});

function using<Result>(image: PhotonImage, use: (image: PhotonImage) => Result): Result {
  try {
    return use(image);
  } finally {
    image.free();
  }
}

/** PNG, JPEG, GIF, WebP, BMP and TIFF, at `scale`. Of an animation, the first frame. */
export const decode = (bytes: Uint8Array, scale: number): Pixels =>
  using(PhotonImage.new_from_byteslice(bytes), (image) => {
    // The pixels are read where they are. The package's own copy of each large image would wait for the garbage collector.
    const [width, height] = [image.get_width(), image.get_height()];
    const [start, length] = library.photonimage_get_raw_pixels(Reflect.get(image, '__wbg_ptr'));
    try {
      return shrink(
        { data: new Uint8Array(library.memory.buffer, start >>> 0, length), width, height },
        scale,
      );
    } finally {
      library.__wbindgen_free(start, length, 1);
    }
  });

export const encode = ({ data, width, height }: Pixels, type: 'png' | 'jpeg'): Uint8Array =>
  using(new PhotonImage(data as Uint8Array, width, height), (image) =>
    type === 'png' ? image.get_bytes() : image.get_bytes_jpeg(80),
  );
