//! Reshapes Tiled's XML into the JSON that Tiled would have saved for the same map, tileset or template.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

/// Deeper nesting than this is refused, since each level takes stack.
const MAX_DEPTH: usize = 60;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "duration", "firstgid", "gid", "height", "hexsidelength", "id", "margin", "offsetx", "offsety", "opacity",
    "parallaxoriginx", "parallaxoriginy", "parallaxx", "parallaxy", "rotation", "spacing", "tileheight", "tileid",
    "tilewidth", "width", "x", "y",
];
const FLAGS: &[&str] = &["infinite", "repeatx", "repeaty", "visible"];

type Fields = Map<String, Value>;

/// `root` is the element that the file must hold.
pub fn to_json(text: &str, root: &str) -> Result<Value, String> {
    // Old versions of Tiled name a DTD. It is never fetched.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    if text.contains("<!ENTITY") {
        return Err(format!("this is not a Tiled {root}: it declares XML entities"));
    }
    let document =
        Document::parse_with_options(text, options).map_err(|error| format!("the XML is damaged: {error}"))?;
    let node = document.root_element();
    if !node.has_tag_name(root) {
        return Err(format!("this is not a Tiled {root}: it holds <{}>", node.tag_name().name()));
    }
    let mut fields = element(node, 0)?;
    if root == "map" {
        fields.entry("layers").or_insert(json!([]));
    }
    Ok(fields.into())
}

fn element(node: Node, depth: usize) -> Result<Fields, String> {
    if depth > MAX_DEPTH {
        return Err(fault(node, &format!("elements are nested more than {MAX_DEPTH} deep")));
    }
    let mut fields = attributes(node)?;
    for child in node.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        let nested = || element(child, depth + 1);
        let (key, value) = match (node.tag_name().name(), name) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                let mut layer = nested()?;
                layer.insert("type".into(), if name == "layer" { "tilelayer" } else { name }.into());
                push(&mut fields, "layers", layer.into());
                continue;
            }
            ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object") | ("animation", "frame") => {
                push(&mut fields, &format!("{name}s"), nested()?.into());
                continue;
            }
            ("layer", "data") => {
                layer_data(child, &mut fields)?;
                continue;
            }
            (_, "image") => {
                if let Some(color) = child.attribute("trans") {
                    fields.insert("transparentcolor".into(), color.into());
                }
                if child.children().any(|inner| inner.has_tag_name("data")) {
                    return Err(fault(child, "an image is embedded in the file; save it as a PNG beside the map"));
                }
                (name, child.attribute("source").unwrap_or_default().into())
            }
            (_, "properties") => (name, properties(child, depth + 1)?),
            ("tile", "animation") => (name, nested()?.remove("frames").unwrap_or(json!([]))),
            ("tile", "objectgroup") | ("tileset", "tileoffset") | ("template", _) => (name, nested()?.into()),
            ("object", "ellipse" | "capsule" | "point") => (name, true.into()),
            ("object", "polygon" | "polyline") => (name, points(child)?),
            ("object", "text") => (name, json!({ "text": child.text().unwrap_or_default() })),
            _ => continue,
        };
        fields.insert(key.into(), value);
    }
    Ok(fields)
}

fn attributes(node: Node) -> Result<Fields, String> {
    let convert = |name: &str, text: &str| match text {
        _ if NUMBERS.contains(&name) => {
            number(text).ok_or_else(|| fault(node, &format!("{name} must be a number, got \"{text}\"")))
        }
        "1" | "true" if FLAGS.contains(&name) => Ok(true.into()),
        "0" | "false" if FLAGS.contains(&name) => Ok(false.into()),
        _ => Ok(text.into()),
    };
    node.attributes().map(|field| Ok((field.name().to_owned(), convert(field.name(), field.value())?))).collect()
}

fn number(text: &str) -> Option<Value> {
    let text = text.trim();
    let fraction = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    text.parse::<i64>().ok().map(Value::from).or_else(fraction)
}

fn push(fields: &mut Fields, key: &str, value: Value) {
    match fields.get_mut(key) {
        Some(Value::Array(list)) => list.push(value),
        _ => drop(fields.insert(key.into(), json!([value]))),
    }
}

fn layer_data(node: Node, layer: &mut Fields) -> Result<(), String> {
    let encoding = node.attribute("encoding");
    let compression = match encoding {
        None | Some("base64") => node.attribute("compression").unwrap_or_default(),
        Some("csv") => "csv",
        Some(other) => {
            return Err(fault(node, &format!("the encoding \"{other}\" is not csv or base64")));
        }
    };
    layer.insert("compression".into(), compression.into());
    let cells = |holder: Node| -> Result<Value, String> {
        if encoding.is_some() {
            return Ok(holder.children().filter(Node::is_text).filter_map(|n| n.text()).collect::<String>().into());
        }
        let tiles = holder.children().filter(|tile| tile.has_tag_name("tile"));
        tiles.map(|tile| Ok(attributes(tile)?.remove("gid").unwrap_or(0.into()))).collect()
    };
    for chunk in node.children().filter(|chunk| chunk.has_tag_name("chunk")) {
        let mut fields = attributes(chunk)?;
        fields.insert("data".into(), cells(chunk)?);
        push(layer, "chunks", fields.into());
    }
    if !layer.contains_key("chunks") {
        layer.insert("data".into(), cells(node)?);
    }
    Ok(())
}

fn points(node: Node) -> Result<Value, String> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(json!({ "x": number(x)?, "y": number(y)? }))
    };
    let pairs = node.attribute("points").unwrap_or_default().split_whitespace();
    pairs.map(|pair| point(pair).ok_or_else(|| fault(node, &format!("\"{pair}\" is not a point")))).collect()
}

/// The `<property>` or `<item>` elements in `node`. Values stay as text, for `properties` to convert by their type.
fn properties(node: Node, depth: usize) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(fault(node, &format!("elements are nested more than {MAX_DEPTH} deep")));
    }
    let convert = |property: Node| {
        let kind = property.attribute("type").unwrap_or("string");
        let value = match (kind, property.first_element_child()) {
            ("class", Some(members)) => properties(members, depth + 2)?,
            ("class" | "list", _) => properties(property, depth + 1)?,
            _ => property.attribute("value").or(property.text()).unwrap_or_default().into(),
        };
        let [name, class] = ["name", "propertytype"].map(|key| property.attribute(key).unwrap_or_default());
        Ok(json!({ "name": name, "type": kind, "propertytype": class, "value": value }))
    };
    node.children().filter(Node::is_element).map(convert).collect()
}

fn fault(node: Node, cause: &str) -> String {
    format!("line {}: {cause}", node.document().text_pos_at(node.range().start).row)
}
