// What a layer should look like, worked out naively from its chunks.

export const MAX_LEVEL = 17;
export const TILE_SIDE = 258;

const keyOf = (level, x, y) => `${level}/${x}/${y}`;

/** Of four pixels in the order NW, NE, SW, SE, the visible one nearest to their mean. */
function reduce(pixels) {
    const visible = pixels.filter((pixel) => pixel >>> 24);
    let [red, green, blue] = [0, 0, 0];
    for (const pixel of visible) {
        red += pixel & 255;
        green += (pixel >> 8) & 255;
        blue += (pixel >> 16) & 255;
    }
    const n = visible.length;
    let best = 0;
    let least = Infinity;
    for (const pixel of visible) {
        const distance =
            Math.abs(n * (pixel & 255) - red) +
            Math.abs(n * ((pixel >> 8) & 255) - green) +
            Math.abs(n * ((pixel >> 16) & 255) - blue);
        if (distance < least) [best, least] = [pixel, distance];
    }
    return best;
}

export class Model {
    /** 16x16 pixels at every level, southern row first; null until they are needed. */
    #cells = new Map();

    constructor(chunks) {
        for (const chunk of chunks) this.write(chunk);
    }

    write({ x, y, rgba }) {
        this.#cells.set(keyOf(0, x, y), new Int32Array(Uint8Array.from(rgba).buffer));
        for (let level = 1; level <= MAX_LEVEL; level++)
            this.#cells.set(keyOf(level, x >> level, y >> level), null);
    }

    #cell(level, x, y) {
        const known = this.#cells.get(keyOf(level, x, y));
        if (known !== null) return known;
        const below = this.#pixels(level - 1, x * 32, y * 32, 32, 32);
        const cell = new Int32Array(256).map((_, i) => {
            const at = (15 - (i >> 4)) * 64 + (i & 15) * 2;
            return reduce([below[at], below[at + 1], below[at + 32], below[at + 33]]);
        });
        this.#cells.set(keyOf(level, x, y), cell);
        return cell;
    }

    #pixels(level, west, south, width, height) {
        const pixels = new Int32Array(width * height);
        for (let y = south >> 4; y * 16 < south + height; y++)
            for (let x = west >> 4; x * 16 < west + width; x++) {
                const cell = this.#cell(level, x, y);
                for (let i = 0; cell && i < 256; i++) {
                    const column = x * 16 + (i & 15) - west;
                    const row = south + height - 1 - (y * 16 + (i >> 4));
                    if (column >= 0 && column < width && row >= 0 && row < height)
                        pixels[row * width + column] = cell[i];
                }
            }
        return pixels;
    }

    /** RGBA, northern row first. The window is in pixels of the level. */
    picture(level, west, south, width, height) {
        return Buffer.from(this.#pixels(level, west, south, width, height).buffer);
    }

    tile({ level, x, y }) {
        return this.picture(level, x * 256 - 1, y * 256 - 1, TILE_SIDE, TILE_SIDE);
    }
}
