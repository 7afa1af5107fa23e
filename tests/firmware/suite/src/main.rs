//! The firmware suite. Run it through `tests/firmware.sh`.

mod examples;
mod shell;

fn main() -> anyhow::Result<()> {
    for (name, check) in examples::CHECKS {
        check()?;
        println!("ok {name}");
    }
    Ok(())
}
