// The scene's GLSL. A `place` counts east and north from the eye, which keeps it exact anywhere in
// the world, and up from 0.

import { PICTURE_SIDE } from "./heights.js";
import { SURFACE } from "./quads.js";

export const SHADOW_SIDE = 2048;

const AIR = /* glsl */ `
uniform vec3 zenith, horizon, nadir, backdrop, sun, sunlight, skylight, bounce;
uniform float rise, eyeHeight, muted;
uniform vec2 haze;
uniform vec4 grid;
uniform sampler2D changes;
uniform vec3 changesFrame;

// As smoothstep, which need not work downwards.
float ramp(float from, float to, float at) {
    return smoothstep(0., 1., (at - from) / (to - from));
}

float noise(vec3 at) {
    at = fract(at * vec3(.1031, .103, .0973));
    at += dot(at, at.yxz + 33.33);
    return fract((at.x + at.y) * at.z);
}

// A threshold for each pixel, so that one thing can fade into another without being sorted.
float dither() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(.06711056, .00583715))));
}

vec3 skyAlong(vec3 way) {
    vec3 sky = way.z > 0. ? mix(horizon, zenith, 1. - exp(-4. * way.z))
                          : mix(horizon, nadir, ramp(0., .9, -way.z));
    return mix(backdrop, sky, rise) * (1. - .3 * muted);
}

vec3 lit(vec3 color, vec3 light) {
    vec3 energy = pow(max(color, 0.), vec3(2.2)) * light;
    vec3 excess = max(energy - .7, 0.);
    return pow(energy - excess + .3 * (1. - exp(-excess / .3)), vec3(1. / 2.2));
}

// The share of the sky that water mirrors.
float glossOf(vec3 way, vec3 facing) {
    return .04 + .7 * pow(max(1. - abs(dot(way, facing)), 0.), 4.);
}

// Dims the land that has not changed, and outlines the rest, which turns grey by some share.
vec3 compared(vec3 color, vec3 place, float greyness) {
    if (muted == 0.) return color;
    float changed = texture2D(changes, (place.xy + changesFrame.xy) * changesFrame.z).r - .3;
    float line = 1. - ramp(.6, 1.4, abs(changed) / (fwidth(changed) + 1e-6));
    vec3 grey = vec3(dot(color, vec3(.3, .59, .11)));
    color = changed > 0. ? mix(color, grey, greyness) : .6 * mix(color, grey, .6);
    return mix(color, vec3(1., .31, .85), line);
}

float lineAt(vec2 at, float side) {
    vec2 pixel = fwidth(at) + 1e-6, gap = abs(fract(at / side + .5) - .5) * side / pixel;
    return (1. - ramp(.3, 1.2, min(gap.x, gap.y))) * ramp(4., 12., side / max(pixel.x, pixel.y));
}

// What reaches the eye of a colour, whose land may be known only in part.
vec3 throughAir(vec3 color, vec3 place, float known) {
    if (grid.z > 0.) {
        color *= 1. - .4 * lineAt(place.xy + grid.xy, grid.z);
        color = mix(color, vec3(1.), lineAt(place.xy + grid.xy, grid.w));
    }
    vec3 way = place - vec3(0., 0., eyeHeight);
    float depth = length(way);
    float share = clamp((depth - haze.x) / (haze.y - haze.x), 0., 1.);
    float hidden = mix(.55 * share, 1., ramp(.35, 1., share));
    return mix(skyAlong(way / depth), color, known * (1. - hidden * rise));
}`;

const SHADOW = /* glsl */ `
uniform mat4 toSun;
uniform sampler2D shadows;
uniform float shadowTexel;

float sunAt(vec3 place, vec3 outward) {
    if (shadowTexel == 0.) return 1.;
    vec3 at = (toSun * vec4(place + outward * shadowTexel, 1.)).xyz;
    float inside = ramp(1., .9, max(abs(at.x), abs(at.y)));
    if (inside == 0.) return 1.;
    vec2 texel = (.5 + .5 * at.xy) * ${SHADOW_SIDE}.;
    float depth = min(.5 + .5 * at.z, .9999), light = 0.;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 other = floor(texel) + vec2(x, y);
            vec2 weight = clamp(1.5 - abs(other + .5 - texel), 0., 1.);
            light += weight.x * weight.y * step(depth, texelFetch(shadows, ivec2(other), 0).r);
        }
    }
    return mix(1., light / 4., inside);
}`;

export const SKY = {
    vertexShader: /* glsl */ `
uniform mat3 toWay;
varying vec3 way;
void main() {
    way = toWay * vec3(position.xy, 1.);
    gl_Position = vec4(position.xy, 1., 1.);
}`,
    fragmentShader: /* glsl */ `${AIR}
varying vec3 way;
void main() {
    gl_FragColor = vec4(skyAlong(normalize(way)) + (dither() - .5) / 255., 1.);
}`,
};

// Each of a patch's pictures comes as a pair: its own, and the coarser one that it turns into. A
// frame says where the patch lies in one: its corner, and the texels to a world unit.
const PATCH_PICTURES = /* glsl */ `
uniform sampler2D heights, coarseHeights, colors, coarseColors;
uniform vec3 heightFrames[2], colorFrames[2];
varying vec3 place;
varying vec2 within;
varying float turned;
uniform int bare;
flat varying int chunk;

vec2 texelIn(vec3 frame) {
    return frame.xy + vec2(within.x, -within.y) * frame.z;
}`;

export const PATCH = {
    vertexShader: /* glsl */ `${PATCH_PICTURES}
uniform mat4 toClip;
uniform vec2 corner, turn, heightSteps[2], heightBlend;
uniform float cell, lift, skirt, fade;

float heightIn(sampler2D picture, vec2 texel, vec2 steps) {
    vec2 share = fract(texel - .5);
    ivec2 first = ivec2(floor(texel - .5));
    vec2 bytes = mix(
        mix(texelFetch(picture, first, 0).rg, texelFetch(picture, first + ivec2(1, 0), 0).rg, share.x),
        mix(texelFetch(picture, first + ivec2(0, 1), 0).rg, texelFetch(picture, first + 1, 0).rg, share.x),
        share.y);
    return steps.x + steps.y * dot(bytes, vec2(65280., 255.));
}

void main() {
    float away = length(vec3(corner + position.xy * cell, lift));
    turned = clamp((away - turn.x) / (turn.y - turn.x), 0., 1.);
    within = (position.xy - mod(position.xy, 2.) * turned) * cell;
    float height = mix(heightIn(heights, texelIn(heightFrames[0]), heightSteps[0]),
                       heightIn(coarseHeights, texelIn(heightFrames[1]), heightSteps[1]),
                       max(heightBlend.x * turned, heightBlend.y));
    place = vec3(corner + within, height - mod(position.z, 2.) * skirt);
    chunk = int(position.z) >> 1;
    bool isReplaced = fade == 1. && (bare >> chunk & 1) == 0;
    gl_Position = isReplaced ? vec4(2., 2., 2., 1.) : toClip * vec4(place, 1.);
}`,
    fragmentShader: /* glsl */ `${AIR}${SHADOW}${PATCH_PICTURES}
uniform vec2 heightBlend, colorBlend;
uniform float fade, crisp, scale;

vec4 sampled(sampler2D picture, vec2 texel) {
    return texture2D(picture, texel / ${PICTURE_SIDE}.);
}

// Filtering spreads colours over a chunk's edge, which would give the blocks beside it a rim.
bool hasOwnColor() {
    vec2 first = 16. * vec2(chunk & 3, chunk >> 2);
    vec2 inside = clamp(within / scale, first + .5, first + 15.5) * scale;
    vec2 texel = colorFrames[0].xy + vec2(inside.x, -inside.y) * colorFrames[0].z;
    return texelFetch(colors, ivec2(texel), 0).a > 0.;
}

void main() {
    vec2 texel = texelIn(colorFrames[0]), seam = floor(texel + .5);
    vec2 sharp = mix(texel, seam + clamp((texel - seam) / min(fwidth(texel) + 1e-5, 1.), -.5, .5), crisp);
    vec4 color = mix(textureGrad(colors, sharp / ${PICTURE_SIDE}., dFdx(texel) / ${PICTURE_SIDE}., dFdy(texel) / ${PICTURE_SIDE}.),
                     sampled(coarseColors, texelIn(colorFrames[1])),
                     max(colorBlend.x * turned * turned, colorBlend.y));
    vec2 shares = mix(sampled(heights, texelIn(heightFrames[0])).ba,
                      sampled(coarseHeights, texelIn(heightFrames[1])).ba,
                      max(heightBlend.x * turned, heightBlend.y));
    vec3 own = color.rgb / max(color.a, .01);
    vec3 light = skylight * max(shares.y, .8) + .9 * sunlight * shares.x * sunAt(place, sun * 6.);
    // Heights do not tell water from land, but what is level and blue passes for it.
    float wet = ramp(.1, .2, own.b - own.r) * ramp(.06, .02, abs(shares.x - sun.z));
    vec3 way = normalize(place - vec3(0., 0., eyeHeight));
    vec3 shown = mix(lit(own, light), skyAlong(vec3(way.xy, abs(way.z))), wet * glossOf(way, vec3(0., 0., 1.)));
    vec3 seen = throughAir(compared(mix(own, shown, rise), place, 0.), place, color.a);
    if (color.a < .2 || ((bare >> chunk & 1) == 0 ? dither() < fade : !hasOwnColor())) discard;
    gl_FragColor = vec4(seen, 1.);
}`,
};

const BLOCK_VERTEX = /* glsl */ `
attribute vec4 point;
uniform vec3 origin;
uniform float scale;

vec3 inPage() {
    return vec3(point.xy, point.z + floor(point.w / 128.) * 65536.) / 16.;
}`;

export const CASTER = {
    vertexShader: /* glsl */ `${BLOCK_VERTEX}
uniform mat4 toSun;
void main() {
    gl_Position = toSun * vec4(origin + inPage() * scale, 1.);
}`,
    fragmentShader: "void main() { gl_FragColor = vec4(1.); }",
};

const BLOCK_VARYINGS = /* glsl */ `
varying vec3 place, within;
centroid varying vec4 paint;
flat varying vec3 outward;
flat varying int surface;`;

export const BLOCK = {
    vertexShader: /* glsl */ `${BLOCK_VERTEX}${BLOCK_VARYINGS}
attribute vec4 tint;
uniform mat4 toClip;
void main() {
    int word = int(point.w), face = word & 7;
    surface = (word >> 3) & 15;
    outward = vec3(equal(ivec3(face >> 1), ivec3(0, 1, 2))) * float(2 * (face & 1) - 1);
    within = inPage();
    place = origin + within * scale;
    paint = tint;
    gl_Position = toClip * vec4(place, 1.);
}`,
    fragmentShader: /* glsl */ `${AIR}${SHADOW}${BLOCK_VARYINGS}
uniform float fade;
uniform sampler2D overlay;
uniform vec3 overlayFrame;

vec4 water(vec3 way, float sunny, float nearness) {
    vec2 wave = within.xy * ${(2 * Math.PI) / 64};
    vec2 slope = vec2(sin(dot(wave, vec2(23., 9.)) + 2. * sin(dot(wave, vec2(-4., 11.)))),
                      sin(dot(wave, vec2(-7., 29.)) + 2. * sin(dot(wave, vec2(13., 3.)))));
    vec3 facing = normalize(outward + vec3(.035 * nearness * slope, 0.));
    vec3 mirrored = reflect(way, facing);
    float gloss = glossOf(way, facing);
    vec3 color = lit(paint.rgb * vec3(.72, .9, .86), skylight + .5 * sunlight * (.3 + .7 * sunny));
    color = mix(color, skyAlong(vec3(mirrored.xy, abs(mirrored.z))), gloss);
    color += .3 * sunny * pow(max(dot(mirrored, sun), 0.), 120.);
    return vec4(color, mix(paint.a, 1., gloss));
}

void main() {
    vec3 inside = within - .002 * outward, part = fract(inside), grain = floor(inside * 8.);
    float pixel = length(fwidth(within)), nearness = ramp(.4, .08, pixel);
    float speck = noise(grain) - .5;
    // The distance to the nearest edge of the face, where frames are.
    vec3 edges = min(part, 1. - part) + abs(outward);
    float rim = ramp(.07 + pixel / 2., .07 - pixel / 2., min(edges.x, min(edges.y, edges.z)));

    vec3 own = paint.rgb;
    float roughness = surface == ${SURFACE.leaves} ? .42 : .13, opacity = 1.;
    if (surface == ${SURFACE.turf} && outward.z < .5) {
        float fringe = .72 - .14 * nearness * step(0., noise(vec3(grain.xy, 0.)) - .5);
        own = mix(vec3(.5, .37, .26), own, mix(.35, step(fringe, part.z), ramp(.9, .3, pixel)));
    }
    float blade = floor(part.x * 12.);
    float tall = (.35 + .6 * noise(vec3(floor(inside.xy), blade))) * (1. - 1.1 * abs(part.x - .5));
    // A bright plant that is not green is a flower, and has a stem.
    if (surface == ${SURFACE.plant} && max(own.r, own.b) > max(own.g - .02, .72) && part.z < .62 * tall) {
        own = vec3(.27, .47, .17);
    }
    own *= 1. + roughness * (speck * nearness + .4 * (noise(floor(inside) + 7.) - .5) * ramp(2., .5, pixel));
    if (overlayFrame.z > 0.) {
        vec4 over = texture2D(overlay, (overlayFrame.xy + vec2(inside.x, -inside.y)) / ${PICTURE_SIDE}.);
        own = own * (1. - over.a) + over.rgb;
    }

    float facing = dot(outward, sun);
    float sunny = facing > 0. && gl_FrontFacing || surface == ${SURFACE.plant} ? sunAt(place, outward) : 0.;
    vec3 ambient = mix(bounce, skylight, .55 + .45 * outward.z) * (1. - .14 * abs(outward.y));
    vec3 light = ambient * paint.a * paint.a + sunlight * max(facing, 0.) * sunny * (.45 + .55 * paint.a);
    // Leaves let some of the sun through.
    if (surface == ${SURFACE.leaves}) light = 1.15 * light + .1 * sunlight * paint.a;
    vec3 color = lit(own, light);

    bool isCut = false;
    if (surface == ${SURFACE.plant}) {
        isCut = part.z > tall || mod(blade, 2.) * nearness > .5 && abs(part.z / tall - .42) < .22;
    } else if (surface == ${SURFACE.water}) {
        vec4 wet = water(normalize(place - vec3(0., 0., eyeHeight)), sunny, ramp(1.2, .1, pixel));
        color = wet.rgb;
        opacity = wet.a;
    } else if (surface == ${SURFACE.glass}) {
        color = mix(color, horizon, .3 * rim);
        opacity = mix(.45, .9, rim);
    } else if (surface == ${SURFACE.ice}) {
        opacity = .92;
    } else if (surface == ${SURFACE.light}) {
        color = own * 1.15 + .04;
    } else if (!gl_FrontFacing) {
        color = lit(own, bounce * .3);
    }
    color = compared(color, place, .7);
    if (surface == ${SURFACE.placed} || surface == ${SURFACE.broken}) {
        color = paint.rgb * (.8 + .2 * facing) * (1. - .35 * rim);
        opacity = surface == ${SURFACE.placed} ? 1. : mix(.7, 1., rim);
    }
    color = throughAir(color, place, 1.);
    if (isCut || dither() >= fade) discard;
    gl_FragColor = vec4(color, opacity);
}`,
};
