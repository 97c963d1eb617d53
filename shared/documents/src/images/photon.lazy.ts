/// <reference path="../libraries.d.ts" />
import { initPhoton, PhotonImage } from '@cf-wasm/photon/others';
import wasm from '@cf-wasm/photon/photon.wasm' with { type: 'bytes' };
import type { Pixels } from './pixels.ts';

// The package's entry for Node decodes the same bytes from text, which takes 80 MB more.
initPhoton.sync({ module: new (Reflect.get(globalThis, 'WebAssembly').Module)(wasm) });

function using<Result>(image: PhotonImage, use: (image: PhotonImage) => Result): Result {
  try {
    return use(image);
  } finally {
    image.free();
  }
}

/** PNG, JPEG, GIF, WebP, BMP and TIFF. Of an animation, the first frame. */
export const decode = (bytes: Uint8Array): Pixels =>
  using(PhotonImage.new_from_byteslice(bytes), (image) => ({
    data: image.get_raw_pixels(),
    width: image.get_width(),
    height: image.get_height(),
  }));

export const encode = ({ data, width, height }: Pixels, type: 'png' | 'jpeg'): Uint8Array =>
  using(new PhotonImage(data as Uint8Array, width, height), (image) =>
    type === 'png' ? image.get_bytes() : image.get_bytes_jpeg(80),
  );
