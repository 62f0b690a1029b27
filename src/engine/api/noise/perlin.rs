//! Ken Perlin's gradient noise. Games build worlds from it, so its values must never change.

/// The numbers 0 to 255, shuffled by a fixed linear congruential generator.
const SHUFFLED: [u8; 256] = {
    let mut table = [0; 256];
    let (mut state, mut index) = (1_u32, 0);
    while index < table.len() {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let other = (state >> 16) as usize % (index + 1);
        table[index] = table[other];
        table[other] = index as u8;
        index += 1;
    }
    table
};

/// From -1 to 1, and 0 wherever a coordinate is not finite.
pub fn noise(point: [f64; 3]) -> f64 {
    if !point.iter().all(|coordinate| coordinate.is_finite()) {
        return 0.0;
    }
    let floor = point.map(f64::floor);
    let cell = floor.map(|whole| whole as i64 as u8);
    let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - floor[axis]);
    let corner = |i: u8, j: u8, k: u8| {
        let lattice = [cell[0].wrapping_add(i), cell[1].wrapping_add(j), cell[2].wrapping_add(k)];
        let hash = lattice.iter().fold(0_u8, |hash, &along| SHUFFLED[usize::from(hash.wrapping_add(along))]);
        slope(hash, x - f64::from(i), y - f64::from(j), z - f64::from(k))
    };
    let [u, v, w] = [x, y, z].map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    let edge = |j, k| mix(corner(0, j, k), corner(1, j, k), u);
    let face = |k| mix(edge(0, k), edge(1, k), v);
    // The extremes are a few per cent beyond 1, and adding 0 turns -0 into 0.
    mix(face(0), face(1), w).clamp(-1.0, 1.0) + 0.0
}

/// The height at an offset from a corner, whose gradient points to one of a cube's twelve edges.
fn slope(hash: u8, x: f64, y: f64, z: f64) -> f64 {
    let (first, second) = [(x, y), (x, z), (y, z)][usize::from(hash >> 2) % 3];
    (if hash & 1 == 0 { first } else { -first }) + (if hash & 2 == 0 { second } else { -second })
}

fn mix(from: f64, to: f64, amount: f64) -> f64 {
    from + (to - from) * amount
}
