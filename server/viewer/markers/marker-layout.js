// Which markers are drawn how, and where. core/marker/marker_layout.c has the same rules, and both
// are held to tests/view-vectors.json.
// The followed, `edge` and moving markers lead: they get badges first. Then the smallest groups in
// view do, as far as there is room. The others are dots, thinned out, until the view is near
// enough. So the work and the clutter depend on the screen alone. A claim is only its shape.

import { isClaim } from "./claims.js";
import { byGroup, isMover } from "./marker-set.js";
import { STYLE } from "./marker-style.js";
import * as rules from "../map/view.js";

/** @import { Area, Point, View } from "../map/view.js" */
/** @import { Style } from "./marker-painter.js" */
/** @import { Pin } from "./marker-set.js" */
/** @typedef {{pin: Pin, at: Point}} Placed */
/** @typedef {{shapes: Pin[], dots: Placed[], badges: Placed[], leaders: Placed[]}} Layout */

/** @type {(area: Area, point: Point, margin: number) => boolean} */
const isNear = (area, { x, y }, margin) =>
    x > area[0] - margin && x < area[2] + margin && y > area[1] - margin && y < area[3] + margin;

/**
 * One marker for each cell of a grid. The grid is fixed to the world, so a drag keeps the choice.
 * @type {(view: View, pins: Pin[]) => Pin[]}
 */
function thinned(view, pins) {
    const cell = 2 ** Math.ceil(Math.log2(STYLE.dotSpacing * rules.unitsPerPixel(view)));
    const [west, south] = [Math.floor(view.x / cell), Math.floor(view.y / cell)];
    const taken = new Set();
    return pins.filter(({ x, y }) => {
        const key = (Math.floor(x / cell) - west) * 4096 + (Math.floor(y / cell) - south);
        return !taken.has(key) && taken.add(key);
    });
}

/**
 * The markers that lead, the foremost first, and among equals the nearest to the middle.
 * @type {(view: View, pins: Pin[], followed?: Pin | null) => Pin[]}
 */
function leadersOf(view, pins, followed) {
    /** @type {(pin: Pin) => number} */
    const rankOf = (pin) =>
        [pin === followed, pin.icon === "player", !!pin.edge, true].indexOf(true);
    return pins
        .filter((pin) => pin === followed || pin.edge || isMover(pin))
        .map((pin) => ({ pin, rank: rankOf(pin), distance: rules.distanceBetween(view, pin) }))
        .sort((a, b) => a.rank - b.rank || a.distance - b.distance)
        .slice(0, STYLE.leadersMost)
        .map(({ pin }) => pin);
}

/**
 * The badges come in groups, the smallest first.
 * @type {(view: View, pins: Pin[], room: number) => {groups: Pin[][], dots: Pin[]}}
 */
function shareRoom(view, pins, room) {
    const groups = [...byGroup(pins).values()].sort((a, b) => a.length - b.length);
    const fitting = groups.filter(
        ({ length }) => length <= STYLE.groupBadgesMost && (room -= length) >= 0,
    );
    const crowded = new Set(groups.slice(fitting.length).map(([pin]) => pin.group));
    const crowd = pins.filter((pin) => crowded.has(pin.group));
    return { groups: fitting, dots: thinned(view, crowd) };
}

/**
 * Smaller groups lie on top, and within a group the southern markers.
 * @type {(groups: Placed[][]) => Placed[]}
 */
const inPaintingOrder = (groups) =>
    groups.reverse().flatMap((group) => group.sort((a, b) => a.at.y - b.at.y));

/**
 * The lists, and the markers in each, are in painting order.
 * @type {(view: View, pins: Pin[], style: Style) => Layout}
 */
export function arrange(view, pins, { radius, rim, followed }) {
    const pixel = rules.unitsPerPixel(view);
    const area = rules.growArea(rules.visibleArea(view), radius * pixel);
    /** @type {(pin: Pin) => boolean} A tilted view shows only a wedge of its area. */
    const isOnScreen = (pin) =>
        !view.lens ||
        isNear([0, 0, view.width, view.height], rules.worldToScreen(view, pin), radius);
    const inView = pins.filter(
        (pin) => (rim && pin.edge) || (isNear(area, pin, 0) && !isClaim(pin) && isOnScreen(pin)),
    );
    const leading = new Set(leadersOf(view, inView, followed));
    const others = leading.size ? inView.filter((pin) => !leading.has(pin)) : inView;
    const fitting = (view.width * view.height) / (STYLE.radiiPerBadge * radius) ** 2;
    const room = Math.max(STYLE.badgesLeast, fitting) - leading.size;
    const { groups, dots } = shareRoom(view, others, room);
    /** @type {(pin: Pin) => Placed} */
    const place = (pin) => ({
        pin,
        at:
            rim && pin.edge
                ? rules.clampToEdge(view, pin, rim, radius + STYLE.rimGap)
                : rules.worldToScreen(view, pin),
    });
    const reachLeast = STYLE.shapeLeast * pixel;
    return {
        shapes: pins.filter(
            (pin) => (pin.reach > reachLeast || isClaim(pin)) && isNear(area, pin, pin.reach),
        ),
        dots: dots.map(place),
        badges: inPaintingOrder(groups.map((group) => group.map(place))),
        leaders: [...leading].map(place).reverse(),
    };
}
