// Gathers changed chunks into places that are worth a visit each.

import { uniteAreas } from "../map/view.js";

/** @import { Area } from "../map/view.js" */

const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y]));

/** @type {(area: Area) => number} */
const sizeOf = ([west, south, east, north]) => (east - west) * (north - south);

/**
 * Areas belong together when they lie in neighbouring cells of a grid. The place with the most
 * change comes first.
 * @type {(areas: Area[], cellSide: number) => Area[]}
 */
export function placesOf(areas, cellSide) {
    /** @type {Map<string, {x: number, y: number, areas: Area[]}>} */
    const cells = new Map();
    for (const area of areas) {
        const [west, south, east, north] = area.map((edge) => edge / cellSide);
        for (let y = Math.floor(south); y < north; y++) {
            for (let x = Math.floor(west); x < east; x++) {
                const cell = cells.get(`${x},${y}`) ?? { x, y, areas: [] };
                cells.set(`${x},${y}`, cell);
                cell.areas.push(area);
            }
        }
    }
    const places = [];
    for (const first of cells.values()) {
        const members = new Set([first]);
        for (const { x, y } of members) {
            for (const key of NEIGHBOURS.map(([right, up]) => `${x + right},${y + up}`)) {
                const cell = cells.get(key);
                if (cell) members.add(cell);
                cells.delete(key);
            }
        }
        const own = [...new Set([...members].flatMap((cell) => cell.areas))];
        const bounds = own.reduce((a, b) => uniteAreas(a, b) ?? a);
        places.push({ bounds, size: own.reduce((sum, area) => sum + sizeOf(area), 0) });
    }
    return places.sort((a, b) => b.size - a.size).map(({ bounds }) => bounds);
}
