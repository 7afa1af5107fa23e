//! Which names can head a column of Stan CSV, whose readers know nothing of quoting.

use crate::Error;

/// Refuses the first name that a reader would split, drop, evaluate or mistake for another.
pub fn check(names: &[impl AsRef<str>]) -> Result<(), Error> {
    for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
        let clash = || names[..index].iter().find_map(|n| clash(name, n.as_ref()));
        if let Some(reason) = fault(name).or_else(clash) {
            let name = name.into();
            return Err(Error::Name { name, reason });
        }
    }
    Ok(())
}

/// The variable and the indices of `theta.2.1`, which is Stan's way to write `theta[2,1]`.
fn split(name: &str) -> (&str, Vec<&str>) {
    let mut parts = name.split('.');
    (parts.next().unwrap_or(name), parts.collect())
}

fn fault(name: &str) -> Option<&'static str> {
    let (variable, indices) = split(name);
    let is_index = |text: &&str| !text.starts_with(['0', '+']) && text.parse::<u32>().is_ok();
    Some(if variable.is_empty() || name.trim() != name {
        "it is empty, or starts with a dot, or starts or ends with a space"
    } else if name.contains([',', '"', '#']) || name.contains(breaks_a_line) {
        "it has a comma, a double quote, a #, a line break or a control character"
    } else if name.starts_with(['=', '+', '-', '@']) {
        "a spreadsheet would run it as a formula"
    } else if !indices.iter().all(is_index) {
        "a dot must be followed by an index from 1, as in theta.1"
    } else if name.ends_with("__") || ["chain", "draw"].contains(&variable) {
        "readers keep chain, draw and names that end in __ for themselves"
    } else {
        return None;
    })
}

fn breaks_a_line(c: char) -> bool {
    c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c)
}

fn clash(name: &str, earlier: &str) -> Option<&'static str> {
    let (this, that) = (split(name), split(earlier));
    if name == earlier {
        Some("another column has the same name")
    } else if this.0 == that.0 && this.1.len() != that.1.len() {
        Some("another column has the same name with a different number of indices")
    } else {
        None
    }
}
