// Draws the letterboxed picture with the overlay on top. `compose.rs` does the same on the CPU, and explains the filter.

struct Placement {
    corner: vec2<f32>,
    size: vec2<f32>,
    // 1 when the surface encodes to sRGB on writing, which must be undone because the pixels are encoded already.
    srgb: f32,
}

@group(0) @binding(0) var<uniform> placement: Placement;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var overlay: texture_2d<f32>;

// One triangle that covers the window.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn texel(image: texture_2d<f32>, at: vec2<f32>) -> vec4<f32> {
    return textureLoad(image, clamp(vec2<i32>(at), vec2(0), vec2<i32>(textureDimensions(image)) - 1), 0);
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let inside = position.xy - placement.corner;
    var color = vec3(0.0);
    if all(inside >= vec2(0.0)) && all(inside < placement.size) {
        let scale = placement.size / vec2<f32>(textureDimensions(picture));
        let source = inside / scale - 0.5;
        let first = floor(source);
        let weight = saturate((source - first - 0.5) * max(scale, vec2(1.0)) + 0.5);
        let upper = mix(texel(picture, first), texel(picture, first + vec2(1.0, 0.0)), weight.x);
        let lower = mix(texel(picture, first + vec2(0.0, 1.0)), texel(picture, first + 1.0), weight.x);
        color = mix(upper, lower, weight.y).rgb;
    }
    let over = texel(overlay, position.xy);
    color = over.rgb + color * (1.0 - over.a);
    if placement.srgb > 0.5 {
        color = select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
    }
    return vec4(color, 1.0);
}
