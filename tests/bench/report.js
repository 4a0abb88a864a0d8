// Rows of the two Markdown tables. A measure returns a list of them.

export const figure = (value, unit = "") => {
    const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
    return `${value.toLocaleString("en-US", digits)} ${unit}`.trim();
};

const times = (value) => `${figure(value)}x`;
const verdict = (target, isMet) => `${target}: ${isMet ? "met" : "**missed**"}`;

/** How two figures make a ratio, and what it takes to meet a target. */
export const AT_MOST = {
    ratio: (ours, peer) => ours / peer,
    text: times,
    judge: (target, ratio) => verdict(`≤ ${times(target)}`, ratio <= target),
};
export const AT_LEAST = {
    ...AT_MOST,
    judge: (target, ratio) => verdict(`≥ ${times(target)}`, ratio >= target),
};
export const timesBetter = (word) => ({
    ratio: (ours, peer) => peer / ours,
    text: (ratio) => `${times(ratio)} ${word}`,
    judge: (target, ratio) => verdict(times(target), ratio >= target),
});
export const ownAtMost = (unit) => ({
    ...AT_MOST,
    judge: (target, _, ours) => verdict(`≤ ${figure(target, unit)}`, ours <= target),
});

export function compared(measure, { ours, peer, beside, unit, goal, must, aim }) {
    const ratio = goal.ratio(ours, peer);
    const verdicts = [must, aim].map((target) => (target ? goal.judge(target, ratio, ours) : ""));
    const theirs = `${beside}: ${figure(peer, unit)}`;
    return { main: [measure, figure(ours, unit), theirs, goal.text(ratio), ...verdicts] };
}

export const noted = (measure, text) => ({ also: [measure, text] });

function table(heads, rows) {
    if (!rows.length) return "";
    const lines = [heads, heads.map(() => "---"), ...rows];
    return `\n${lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("")}`;
}

export function tables(rows) {
    const pick = (kind) => rows.map((row) => row[kind]).filter(Boolean);
    return (
        table(["Measure", "chunkmap", "Beside", "Ratio", "Must", "Aim"], pick("main")) +
        table(["Also measured", "Result"], pick("also"))
    );
}
