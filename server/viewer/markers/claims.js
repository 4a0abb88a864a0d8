// A claim is a marker with a shape and the icon "claim". It shows as its outline and its name.

/** @import { Marker } from "../data/api.js" */

/** @type {(marker: Marker) => boolean} */
export const isClaim = ({ icon, shape }) => icon === "claim" && shape !== undefined;

/** @type {(value: unknown) => string[]} Anyone who writes markers chooses their data. */
const namesIn = (value) => (Array.isArray(value) ? value.map(String) : []);

/** @type {(marker: Marker) => string[]} */
export const ownersOf = ({ data }) => namesIn(data?.owners);

/** @type {(marker: Marker) => string[]} */
export const peopleOf = (marker) => [...ownersOf(marker), ...namesIn(marker.data?.members)];

/** @type {(marker: Marker) => number} In square units, or 0 if it is not told. */
export const areaOfClaim = ({ data }) => Number(data?.area) || 0;

/** @type {(marker: Marker) => string[]} The lines of its card. */
export function factsOf(marker) {
    const { members, more_members: more, heights } = marker.data ?? {};
    const [owners, area] = [ownersOf(marker), areaOfClaim(marker)];
    const [low, high] = namesIn(heights);
    const others = [...namesIn(members), ...(more ? [`${more} more`] : [])];
    return [
        owners.length ? `${owners.length > 1 ? "Owners" : "Owner"}: ${owners.join(", ")}` : "",
        others.length ? `Members: ${others.join(", ")}` : "",
        area ? `Area: ${area.toLocaleString("en")} ${area === 1 ? "block" : "blocks"}` : "",
        high ? `Height: ${low} to ${high}` : "",
    ].filter(Boolean);
}
