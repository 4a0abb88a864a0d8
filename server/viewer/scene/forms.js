// The boxes that blocks other than cubes are made of, in sixteenths of a block.

import { SHAPE, shapeOf, variantOf } from "./shell.js";

/** @typedef {number[]} Box West, east, south, north, bottom and top: in the order of faces. */

export const WHOLE = 16;
export const CUBE = [0, WHOLE, 0, WHOLE, 0, WHOLE];
const UPPER = 4;
const TALL = 2;

/** @type {(width: number, bottom: number, top: number) => Box} */
function post(width, bottom, top) {
    const [from, to] = [(WHOLE - width) / 2, (WHOLE + width) / 2];
    return [from, to, from, to, bottom, top];
}

/** @type {(side: number, depth: number, box: Box) => Box} It reaches this far in from a side. */
function against(side, depth, box) {
    const moved = [...box];
    moved[side] = CUBE[side];
    moved[side ^ 1] = side & 1 ? WHOLE - depth : depth;
    return moved;
}

/** @type {(sides: number, width: number, arms: Box[]) => Box[]} */
const joined = (sides, width, arms) => [
    post(width, 0, WHOLE),
    ...[0, 1, 2, 3]
        .filter((side) => sides & (1 << side))
        .flatMap((side) => arms.map((arm) => against(side, (WHOLE - width) / 2, arm))),
];

/** @type {(isUpper: number, thickness: number) => Box} */
const sheet = (isUpper, thickness) =>
    isUpper ? post(WHOLE, WHOLE - thickness, WHOLE) : post(WHOLE, 0, thickness);

/** @type {Record<number, (variant: number) => Box[]>} */
const FORMS = {
    [SHAPE.slab]: (variant) => [sheet(variant & UPPER, 8)],
    [SHAPE.stairs]: (variant) => [
        sheet(variant & UPPER, 8),
        against(variant & 3, 8, sheet(~variant & UPPER, 8)),
    ],
    [SHAPE.carpet]: (variant) => [sheet(variant & UPPER, 2)],
    [SHAPE.panel]: (variant) => [against(variant & 3, 2, CUBE)],
    [SHAPE.fence]: (variant) => joined(variant, 4, [post(2, 6, 9), post(2, 12, 15)]),
    [SHAPE.wall]: (variant) => joined(variant, 8, [post(6, 0, 14)]),
    [SHAPE.pane]: (variant) => joined(variant, 2, [post(2, 0, WHOLE)]),
    [SHAPE.post]: (variant) => [post(4, 0, variant & TALL ? WHOLE : 9)],
};

/** By a type's highest byte. */
const BOXES = Array.from(
    { length: 256 },
    (_, byte) => FORMS[shapeOf(byte << 24)]?.(variantOf(byte << 24)) ?? [CUBE],
);

/** @type {(type: number) => Box[]} */
export const boxesOf = (type) => BOXES[type >>> 24];
