//! Field of view by symmetric shadowcasting, the method that Albert Ford describes.
//!
//! Each quarter of the view is swept outwards a row at a time as wedges of light, which walls narrow and split. A wall
//! is seen if any light falls on it, an open cell only if its centre is lit; that is what makes sight symmetric. Slopes
//! are exact fractions, so rounding cannot break the symmetry.

use super::{Area, Cell, Paged};

/// For each quarter, the direction that rows advance in. Columns run across it.
const QUARTERS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// Columns per row, as a fraction with `rows` above zero.
#[derive(Clone, Copy)]
struct Slope {
    columns: i64,
    rows: i64,
}

impl Slope {
    /// The slope of the border between `column` and the column before it.
    fn before(column: i64, row: i64) -> Self {
        Self { columns: 2 * column - 1, rows: 2 * row }
    }
}

/// The light between two slopes, arriving at a row.
#[derive(Clone, Copy)]
struct Wedge {
    row: i64,
    low: Slope,
    high: Slope,
}

impl Wedge {
    const QUARTER: Self = Self { row: 1, low: Slope { columns: -1, rows: 1 }, high: Slope { columns: 1, rows: 1 } };

    /// The columns that the light falls on; touching a border does not count.
    fn columns(&self) -> std::ops::RangeInclusive<i64> {
        let nearest = |columns: i64, rows: i64| (2 * self.row * columns + rows).div_euclid(2 * rows);
        nearest(self.low.columns, self.low.rows)..=-nearest(-self.high.columns, self.high.rows)
    }

    fn lights_centre(&self, column: i64) -> bool {
        column * self.low.rows >= self.row * self.low.columns && column * self.high.rows <= self.row * self.high.columns
    }
}

/// The cells seen from `eye` whose centres are within `radius` of its own, each once, starting with `eye`.
pub fn field_of_view(area: &mut impl Area, eye: Cell, radius: f64) -> Vec<Cell> {
    if !area.size().contains(eye) {
        return Vec::new();
    }
    let mut cells = vec![eye];
    let mut listed = Paged::<bool>::new(area.size());
    for quarter in QUARTERS {
        sweep(area, eye, quarter, Wedge::QUARTER, radius as i64, |cell| {
            let (dx, dy) = (f64::from(cell.x - eye.x), f64::from(cell.y - eye.y));
            if dx * dx + dy * dy <= radius * radius && !std::mem::replace(listed.at(cell), true) {
                cells.push(cell);
            }
        });
    }
    cells
}

/// Whether `target` is in the field of view from `eye`. It sweeps only the light that is bound for the target.
pub fn line_of_sight(area: &mut impl Area, eye: Cell, target: Cell) -> bool {
    if !area.size().contains(eye) || !area.size().contains(target) {
        return false;
    }
    let (dx, dy) = (target.x - eye.x, target.y - eye.y);
    let mut seen = eye == target;
    for (ahead_x, ahead_y) in QUARTERS {
        let row = i64::from(dx * ahead_x + dy * ahead_y);
        let column = i64::from(dx * ahead_y + dy * ahead_x);
        if seen || row < column.abs() {
            continue;
        }
        let low = if column == -row { Wedge::QUARTER.low } else { Slope::before(column, row) };
        let high = if column == row { Wedge::QUARTER.high } else { Slope::before(column + 1, row) };
        sweep(area, eye, (ahead_x, ahead_y), Wedge { row: 1, low, high }, row, |cell| seen |= cell == target);
    }
    seen
}

fn sweep(area: &mut impl Area, eye: Cell, ahead: (i32, i32), first: Wedge, last_row: i64, mut see: impl FnMut(Cell)) {
    let mut wedges = vec![first];
    while let Some(mut wedge) = wedges.pop() {
        let row = wedge.row;
        if row > last_row {
            continue;
        }
        let mut previous_open = None;
        for column in wedge.columns() {
            let (forward, across) = (row as i32, column as i32);
            let cell =
                Cell::new(eye.x + forward * ahead.0 + across * ahead.1, eye.y + forward * ahead.1 + across * ahead.0);
            let open = area.open(cell);
            if area.size().contains(cell) && (!open || wedge.lights_centre(column)) {
                see(cell);
            }
            match (previous_open, open) {
                (Some(false), true) => wedge.low = Slope::before(column, row),
                (Some(true), false) => wedges.push(Wedge { row: row + 1, high: Slope::before(column, row), ..wedge }),
                _ => {}
            }
            previous_open = Some(open);
        }
        if previous_open == Some(true) {
            wedges.push(Wedge { row: row + 1, ..wedge });
        }
    }
}
