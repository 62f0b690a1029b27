//! The kernel for small circles, which goes down strips of eight columns.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::dispatch::specialised;
use super::lanes::{self, Colors, LANES, Weights};
use super::{Band, Job};
use crate::engine::render::disc::{self, Circle, Disc};

pub fn disc(band: &mut Band, job: &Job, disc: &Disc) {
    specialised!(job, |simd, finish| {
        let (Job { area, bounds, .. }, disc) = (*job, *disc);
        let colors = Colors::new(simd, disc.fill, disc.stroke);
        let outer_rows = row_terms(simd, &disc.outer, job);
        let Some(inner) = disc.inner else {
            for x in area.columns().step_by(LANES) {
                let outer = column_terms(simd, &disc.outer, x - bounds.left, area.right - x);
                for (target, row) in band.rows_from(x, area, LANES).zip(&outer_rows) {
                    lanes::blend(finish, colors.filled(disc_coverage(*row, outer)), target);
                }
            }
            return;
        };
        let inner_rows = row_terms(simd, &inner, job);
        for x in area.columns().step_by(LANES) {
            let outer = column_terms(simd, &disc.outer, x - bounds.left, area.right - x);
            let inner = column_terms(simd, &inner, x - bounds.left, area.right - x);
            for (target, rows) in band.rows_from(x, area, LANES).zip(outer_rows.iter().zip(&inner_rows)) {
                lanes::blend(
                    finish,
                    colors.stroked(disc_coverage(*rows.0, outer), disc_coverage(*rows.1, inner)),
                    target,
                );
            }
        }
    });
}

/// The term of each row of the job's area, in both halves of a word.
#[inline(always)]
fn row_terms<S: Simd>(simd: S, circle: &Circle, job: &Job) -> [i32; disc::MAX_ROWS] {
    let mut terms = [0; disc::MAX_ROWS];
    for (y, terms) in job.area.rows().step_by(LANES).zip(terms.as_chunks_mut::<LANES>().0) {
        let row: i32x8<S> = circle.row(lanes::columns(simd, y - job.bounds.top)).to_int();
        lanes::weights(row & 0xFFFF).bitcast::<i32x8<S>>().store_array(terms);
    }
    terms
}

/// The terms of eight columns, of which any past `count` are put far outside.
#[inline(always)]
fn column_terms<S: Simd>(simd: S, circle: &Circle, x: i32, count: i32) -> i16x16<S> {
    let past = (!lanes::first(simd, count)).bitcast::<i32x8<S>>() & i32::from(disc::FAR);
    lanes::weights(circle.column(lanes::columns(simd, x)).to_int::<i32x8<S>>().max(past)).bitcast()
}

#[inline(always)]
fn disc_coverage<S: Simd>(row: i32, columns: i16x16<S>) -> Weights<S> {
    (i32x8::splat(columns.simd, row).bitcast::<i16x16<S>>() - columns).max(0).min(256).bitcast()
}
