"""Saves one picture in many forms with Pillow. NAME.want.png holds the pixels that NAME should give."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

HERE = Path(__file__).parent


def save(name: str, image: Image.Image, want: Image.Image | None = None, **options: object) -> None:
    image.save(HERE / name, None, **options)
    if want is None:
        saved = ImageOps.exif_transpose(Image.open(HERE / name))
        want = saved.convert("L" if image.mode in ("1", "L") else "RGB")
    want.save(HERE / f"{name}.want.png")


def over(image: Image.Image, backdrop: str) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image).convert("RGB")


if __name__ == "__main__":
    rows, columns = np.mgrid[:6, :9]
    rgb = Image.fromarray(np.dstack([20 + 9 * columns, 200 - 8 * rows, 60 + 5 * (rows + columns)]).astype(np.uint8))
    grey = rgb.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    dark, light = rgb.convert("RGBA"), Image.new("RGBA", rgb.size, "white")
    for ink in dark, light:
        ink.putalpha(Image.fromarray((30 * columns).astype(np.uint8)))
    turned = Image.Exif()
    turned[0x0112] = 6

    save("grey.png", grey)
    save("one-bit.png", grey.convert("1"))
    save("palette.png", rgb.quantize(8))
    save("16-bit.png", deep, grey)
    save("16-bit.tif", deep, grey)
    save("dark-ink.png", dark, over(dark, "white"))
    save("light-ink.png", light, over(light, "black"))
    save("rgb.BMP", rgb)
    save("lzw.tiff", rgb, compression="tiff_lzw")
    save("lossless.webp", rgb, lossless=True)
    save("lossy.webp", grey.point(lambda level: 8 * (level - 125)), quality=95)
    save("lossy-ink.webp", light, over(light, "black"), quality=95)
    save("group3.tif", grey.convert("1"), compression="group3")
    save("group4.tif", grey.convert("1"), compression="group4")
    save("group4-white-is-zero.tif", grey.convert("1"), compression="group4", tiffinfo={262: 0})
    big_endian = Image.frombytes("I;16B", grey.size, np.asarray(deep).astype(">u2").tobytes())
    save("turned-big-endian.tif", big_endian, ImageOps.flip(grey), tiffinfo={274: 4})
    for orientation in 2, 3, 5, 6, 7, 8:
        save(f"turned-{orientation}.tif", rgb, compression="tiff_lzw", tiffinfo={274: orientation})
    save("grey.jpeg", grey, quality=95)
    save("turned.JPG", rgb, quality=95, subsampling=0, exif=turned)
    save("cmyk.tif", rgb.convert("CMYK"), compression="tiff_lzw")
    pairs = grey.point(lambda level: level - 100).convert("LA")
    pairs.putalpha(dark.getchannel("A"))
    for name, predictor in ("grey-ink.tif", 1), ("predicted-ink.tif", 2):
        save(name, pairs, over(pairs.convert("RGBA"), "white"), compression="tiff_lzw", tiffinfo={317: predictor})

    xmp = b"http://ns.adobe.com/xap/1.0/\0<x/>"
    plain = (HERE / "turned.JPG").read_bytes()
    (HERE / "xmp-first.jpg").write_bytes(plain[:2] + b"\xff\xe1\0" + bytes([len(xmp) + 2]) + xmp + plain[2:])
    ImageOps.exif_transpose(Image.open(HERE / "xmp-first.jpg")).save(HERE / "xmp-first.jpg.want.png")
