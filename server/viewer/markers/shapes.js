// The geometry of markers' shapes, in world units.

/** @import { Point } from "../map/view.js" */
/** @import { Marker } from "../data/api.js" */

/**
 * A line's points, or those of each ring. Rings are filled by the even-odd rule, which leaves out
 * the holes. A circle has none.
 * @type {(shape: Marker["shape"]) => number[][][]}
 */
export function pointListsOf(shape) {
    const only = shape?.line ?? shape?.polygon;
    return only ? [only] : (shape?.polygons?.flat() ?? []);
}

/** @type {(point: Point, from: number[], to: number[]) => number} */
export function distanceToEdge({ x, y }, [fromX, fromY], [toX, toY]) {
    const [east, north] = [toX - fromX, toY - fromY];
    const along = ((x - fromX) * east + (y - fromY) * north) / (east ** 2 + north ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    return Math.hypot(fromX + share * east - x, fromY + share * north - y);
}

/**
 * Whether the point is inside the marker's shape, or within `slack` of its edge.
 * @type {(marker: Marker, point: Point, slack: number) => boolean}
 */
export function shapeHolds({ x, y, shape }, point, slack) {
    if (shape?.circle) return Math.hypot(point.x - x, point.y - y) <= shape.circle + slack;
    let isInside = false;
    for (const points of pointListsOf(shape)) {
        for (let i = shape?.line ? 1 : 0; i < points.length; i++) {
            const [from, to] = [points[i ? i - 1 : points.length - 1], points[i]];
            if (distanceToEdge(point, from, to) <= slack) return true;
            if (from[1] > point.y === to[1] > point.y) continue;
            const share = (point.y - from[1]) / (to[1] - from[1]);
            if (point.x < from[0] + share * (to[0] - from[0])) isInside = !isInside;
        }
    }
    return isInside && !shape?.line;
}

/** @type {(marker: Marker, point: Point, slack: number) => boolean} */
export function shapeEdgeIsNear({ x, y, shape }, point, slack) {
    if (shape?.circle)
        return Math.abs(Math.hypot(point.x - x, point.y - y) - shape.circle) <= slack;
    return pointListsOf(shape).some((points) =>
        points.some((to, i) => {
            const from = points[i || shape?.line ? Math.max(i - 1, 0) : points.length - 1];
            return distanceToEdge(point, from, to) <= slack;
        }),
    );
}
