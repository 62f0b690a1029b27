//! Decodes the cells of a tile layer or a chunk, in every encoding and compression.

use std::io::Read;

use base64::Engine;

use super::document::Data;

/// Exactly `count` cells. Decompression stops just past that many, so a small file cannot fill the memory.
pub fn decode(data: &Data, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let cells = match data {
        Data::Numbers(numbers) => numbers.clone(),
        Data::Text(text) if compression == "csv" => csv(text)?,
        Data::Text(text) => {
            let bytes = unpack(text, compression, count * 4 + 4)?;
            bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect()
        }
    };
    match cells.len() {
        found if found < count => Err(format!("it has {found} cells where its size needs {count}")),
        found if found > count => Err(format!("it has more than the {count} cells that its size allows")),
        _ => Ok(cells),
    }
}

fn csv(text: &str) -> Result<Vec<u32>, String> {
    let fields = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
    fields.map(|field| field.parse().map_err(|_| format!("\"{field:.20}\" is not a tile number"))).collect()
}

fn unpack(text: &str, compression: &str, limit: usize) -> Result<Vec<u8>, String> {
    let text: String = text.split_whitespace().collect();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text)
        .map_err(|error| format!("its base64 is damaged: {error}"))?;
    let damaged = |error: &dyn std::fmt::Display| format!("its {compression} data is damaged: {error}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
        other => return Err(format!("the compression \"{other}\" is not zlib, gzip or zstd")),
    };
    let mut bytes = Vec::new();
    reader.take(limit as u64).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
