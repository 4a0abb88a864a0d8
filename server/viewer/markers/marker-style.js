// How markers look, in the page and in the pictures of /view. The daemon reads what lies between the
// outer braces as JSON, so keep it that. Lengths are CSS pixels.
// An icon is an SVG path in a square box, filled by the even-odd rule, with the colour of a marker
// that names none. The pointer of a heading is measured in badge radii.

export const STYLE = {
    "minimapRadius": 9,
    "rimGap": 7,
    "radiiPerBadge": 11,
    "badgesLeast": 12,
    "groupBadgesMost": 40,
    "leadersMost": 100,
    "dotSpacing": 14,
    "dotRadius": 2.25,
    "shapeLeast": 3,
    "shapeOpacity": 0.16,
    "lineWidth": 3,
    "outlineWidth": 2,
    "badgeBox": 13,
    "badgeRing": 1.75,
    "iconSide": 15,
    "iconBox": 24,
    "ink": "#171b24",
    "pointer": "M-.6-.8L0-1.65L.6-.8",
    "arrow": "M0-10l7.5 18L0 4l-7.5 4z",
    "icons": {
        "pin": {
            "color": "#e5484d",
            "path": [
                "M12 23c-4-5-8-9-8-13.5a8 8 0 0 1 16 0c0 4.5-4 8.5-8 13.5zM8.8 9.5",
                "a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0z"
            ]
        },
        "player": {
            "color": "#2f7df6",
            "path": [
                "M7.5 6.5a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0zM3.5 21a8.5 8.2 0 0 1 17 0z"
            ]
        },
        "home": {
            "color": "#2f9e63",
            "path": [
                "M12 1.5l11 10.5h-3v9h-5.5v-6.5h-5v6.5h-5.5v-9h-3z"
            ]
        },
        "bed": {
            "color": "#8e63e6",
            "path": [
                "M1 5h2.5v9h7.5v-6h8a4 4 0 0 1 4 4v8h-2.5v-3h-17v3h-2.5zM4.7 10.3",
                "a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0z"
            ]
        },
        "backpack": {
            "color": "#b9742f",
            "path": [
                "M8 5v-1a3 3 0 0 1 3-3h2a3 3 0 0 1 3 3v1a4 4 0 0 1 4 4v11a2 2 0 0 1-2 2h-12",
                "a2 2 0 0 1-2-2v-11a4 4 0 0 1 4-4zM10 3v2h4v-2zM7 12v2h7.5v3h2.5v-5z"
            ]
        },
        "quest": {
            "color": "#f5b82e",
            "path": [
                "M9 2h6l-1.2 13h-3.6zM9.4 19.7a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0 -5.2 0z"
            ]
        },
        "claim": {
            "color": "#1b9aaa",
            "path": [
                "M12 1.5l9 3.5v6c0 5.5-4 9.5-9 12c-5-2.5-9-6.5-9-12v-6zM12 4.7v15",
                "c3.5-2 6.2-5 6.2-8.7v-4z"
            ]
        },
        "shop": {
            "color": "#f08c1a",
            "path": [
                "M4 3h16l3 6.5a2.75 2.5 0 0 1-5.5 0a2.75 2.5 0 0 1-5.5 0a2.75 2.5 0 0 1-5.5 0",
                "a2.75 2.5 0 0 1-5.5 0zM3.5 13.5h17v7.5h-3v-5.5h-4v5.5h-10z"
            ]
        },
        "town": {
            "color": "#d9603b",
            "path": [
                "M1 21v-9l5-4.5 5 4.5v9zM12.5 21v-13l5-6 5 6v13zM4.5 14v3h3v-3zM16 9v3h3v-3z",
                "M16 14.5v3h3v-3z"
            ]
        },
        "building": {
            "color": "#64748b",
            "path": [
                "M5 2h14v20h-5v-5h-4v5h-5zM8 5v3h3v-3zM13 5v3h3v-3zM8 10.5v3h3v-3zM13 10.5v3h3v-3",
                "z"
            ]
        },
        "spawn": {
            "color": "#12a594",
            "path": [
                "M1.5 12a10.5 10.5 0 1 0 21 0a10.5 10.5 0 1 0 -21 0zM4.5 12a7.5 7.5 0 1 0 15 0",
                "a7.5 7.5 0 1 0 -15 0zM8 12a4 4 0 1 0 8 0a4 4 0 1 0 -8 0z"
            ]
        },
        "flag": { "color": "#e5484d", "path": ["M4.5 2h2.5v1h15l-4 5.5 4 5.5h-15v8.5h-2.5z"] },
        "star": {
            "color": "#f5b82e",
            "path": [
                "M12 1l3.2 7 7.6.9-5.6 5.2 1.5 7.5-6.7-3.8-6.7 3.8 1.5-7.5-5.6-5.2 7.6-.9z"
            ]
        },
        "mountain": {
            "color": "#6b7a8f",
            "path": [
                "M.5 19.5l9-17 5.3 10 2.5-3.8 6.2 10.8zM9.5 6.5l-2.6 5 1.6-.8 1 1.5 1-1.5 1.6.8z"
            ]
        },
        "anchor": {
            "color": "#1f78c1",
            "path": [
                "M10.7 7.5a3.4 3.4 0 1 1 2.6 0v1.5h3.2v2.4h-3.2v8.2c2.3-.4 4.2-1.7 5-3.6",
                "l-1.8-1 5.5-3v2c0 5-4.8 8.5-10 8.5s-10-3.5-10-8.5v-2l5.5 3-1.8 1",
                "c.8 1.9 2.7 3.2 5 3.6v-8.2h-3.2v-2.4h3.2zM10.7 4.4a1.3 1.3 0 1 0 2.6 0",
                "a1.3 1.3 0 1 0 -2.6 0z"
            ]
        },
        "camp": { "color": "#5c9e31", "path": ["M12 2l11 18h-7l-4-8-4 8h-7z"] },
        "cave": {
            "color": "#7c6250",
            "path": [
                "M1 20l2-9 4-6 6-2 6 4 3 7 1 6h-6.5v-4a4.5 5.5 0 0 0-9 0v4z"
            ]
        },
        "tower": {
            "color": "#8e63e6",
            "path": [
                "M5 2h3.2v2.5h2.2v-2.5h3.2v2.5h2.2v-2.5h3.2v6l-2.5 2 1.5 12h-4v-4a2 2 0 0 0-4 0v4",
                "h-4l1.5-12-2.5-2z"
            ]
        },
        "skull": {
            "color": "#3d4250",
            "path": [
                "M6.5 17.5a9.5 8.7 0 1 1 11 0v4.5h-2.7v-2.5h-1.5v2.5h-2.6v-2.5h-1.5v2.5h-2.7z",
                "M5.7 11a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0zM13.3 11a2.5 2.5 0 1 0 5 0",
                "a2.5 2.5 0 1 0 -5 0zM12 13.5l-1.4 3h2.8z"
            ]
        }
    }
};
