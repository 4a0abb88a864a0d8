// Branding: the name, pictures, accent colour and links, and the preview that chat programs show.

import { addressOf } from "./api.js";
import { box, button, card, choice, field, form, make, note, perform } from "./controls.js";
import { fetchSettings, saveSettings, whyFixed } from "./settings.js";

const USUAL_ACCENT = "#7cc0ff";
const LINKS_MOST = 8;

/**
 * The daemon takes only small PNGs. Whatever the browser can show becomes one here, and a picture
 * that is drawn this way runs no script.
 * @type {(file: File, side: number) => Promise<string>}
 */
async function pngOf(file, side) {
    const image = make("img", { src: URL.createObjectURL(file) });
    const isPicture = await image.decode().then(
        () => true,
        () => false,
    );
    URL.revokeObjectURL(image.src);
    if (!isPicture) throw new Error(`"${file.name}" is not a picture that this browser can read`);
    const [width, height] = [image.naturalWidth || side, image.naturalHeight || side];
    const shrink = Math.min(
        side / Math.max(width, height),
        file.type.includes("svg") ? Infinity : 1,
    );
    const canvas = make("canvas", {
        width: Math.ceil(width * shrink),
        height: Math.ceil(height * shrink),
    });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/png");
}

/** @type {(label: string, stored: string | null, side: number) => {element: HTMLElement, value: string | null}} */
function pictureField(label, stored, side) {
    const input = make("input", { type: "file", accept: "image/*" });
    const image = make("img", { className: "picture", alt: "" });
    const remove = button(`Remove the ${label.toLowerCase()}`, () => show(null));
    const element = box("stack", field(label, input), box("actions", image, remove));
    const picture = { element, value: stored };
    /** @param {string | null} value */
    function show(value) {
        picture.value = value;
        image.hidden = remove.hidden = !value;
        if (value) image.src = value.startsWith("data:") ? value : addressOf(value);
        else input.value = "";
    }
    input.onchange = () =>
        perform(input, async () => input.files?.[0] && show(await pngOf(input.files[0], side)));
    show(stored);
    return picture;
}

/** @param {{title: string, url: string}[]} stored */
function linksField(stored) {
    const list = box("stack");
    const add = button("Add a link", () => append({ title: "", url: "" }));
    /** @param {{title: string, url: string}} link */
    function append({ title, url }) {
        const remove = () => {
            line.remove();
            add.hidden = false;
        };
        const line = box(
            "link",
            field("Title", make("input", { value: title, required: true, maxLength: 32 })),
            field("Address", make("input", { value: url, required: true, inputMode: "url" })),
            button("Remove", remove),
        );
        list.append(line);
        add.hidden = list.children.length >= LINKS_MOST;
    }
    stored.forEach(append);
    const read = () =>
        [...list.children].map((line) => {
            const [title, url] = [...line.querySelectorAll("input")].map(({ value }) =>
                value.trim(),
            );
            return { title, url: withScheme(url) };
        });
    return { element: box("stack", list, box("actions", add)), read };
}

/** @type {(address: string) => string} People type "example.org/rules". */
const withScheme = (address) =>
    !address || /^[a-z]+:(?!\d)/i.test(address) ? address : `https://${address}`;

/** @type {import("./main.js").Panel} */
export async function brandingPanel({ act, maps }) {
    const settings = await fetchSettings();
    const { branding } = settings;
    const fixed = whyFixed(settings, "name");
    const name = make("input", { value: settings.name, disabled: Boolean(fixed), maxLength: 80 });
    const description = make("input", { value: branding.description ?? "", maxLength: 200 });
    const siteUrl = make("input", { value: branding.site_url ?? "", inputMode: "url" });
    const hasAccent = make("input", { checked: branding.accent !== null });
    const stored = branding.accent?.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
    const accent = make("input", { type: "color", value: stored ?? USUAL_ACCENT });
    accent.oninput = () => (hasAccent.checked = true);
    const logo = pictureField("Logo", branding.logo, 256);
    const favicon = pictureField("Favicon", branding.favicon, 64);
    const links = linksField(branding.links);

    const save = act(async () => {
        await saveSettings({
            name: name.value === settings.name ? undefined : name.value.trim() || null,
            branding: {
                description: description.value.trim() || null,
                accent: hasAccent.checked ? accent.value : null,
                logo: logo.value,
                favicon: favicon.value,
                links: links.read(),
                site_url: withScheme(siteUrl.value.trim()) || null,
            },
        });
        return "Saved.";
    });
    const preview = addressOf(`preview.png?v=${Date.now()}`);
    return [
        card(
            "How the map looks",
            note(
                "Everyone sees this, also on a private map." +
                    (maps.length > 1 ? " The maps of one game share all of it but the name." : ""),
            ),
            form(
                "Save",
                save,
                field("Name", name, fixed),
                field("Description", description),
                box("columns", logo.element, favicon.element),
                box(
                    "columns",
                    field("Accent colour", accent),
                    choice(
                        "Use this colour",
                        hasAccent,
                        "A dark one is lightened, so that text in it can be read.",
                    ),
                ),
                links.element,
                field(
                    "Address of your static site",
                    siteUrl,
                    "Only an exported site needs this, for its preview picture.",
                ),
            ),
        ),
        card(
            "In chat programs",
            make("img", { className: "preview", src: preview, alt: "The preview picture" }),
            note(
                "A shared address shows this picture: public land, or the logo while no land is public.",
            ),
        ),
    ];
}
