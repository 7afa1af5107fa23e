//! One case as a program for one chip: building, linking and running it.

use crate::chip::{Chip, Opt};
use crate::shell::{checkout, command, output, run, scratch};
use anyhow::{Context, Result};
use cases::{Case, Kind, Probe};
use object::{Object, ObjectSection, ObjectSymbol};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Builds the library of all the cases, for every chip.
pub fn build_libraries(opt: Opt) -> Result<()> {
    for chip in Chip::ALL {
        let mut cargo = command(900, "cargo rustc --package cases --crate-type staticlib");
        cargo.args(["--profile", opt.profile(), "--target", chip.target()]);
        output(cargo.current_dir(checkout("tests/firmware")))?;
    }
    Ok(())
}

/// The linker that rustc itself uses for these targets.
static LINKER: LazyLock<PathBuf> = LazyLock::new(|| {
    let libraries = output(&mut command(60, "rustc --print target-libdir")).expect("rustc runs");
    Path::new(libraries.trim()).with_file_name("bin/rust-lld")
});

#[derive(Clone, Copy)]
pub struct Program {
    pub case: &'static Case,
    pub chip: Chip,
    pub opt: Opt,
}

/// What the linker kept.
pub struct Image {
    pub flash: u64,
    pub ram: u64,
    pub symbols: Vec<String>,
}

impl Image {
    pub fn read(elf: &Path) -> Result<Self> {
        let bytes = std::fs::read(elf)?;
        let elf = object::File::parse(&*bytes)?;
        let size = |name| elf.section_by_name(name).map_or(0, |section| section.size());
        let names = elf.symbols().filter(|symbol| symbol.section_index().is_some());
        Ok(Self {
            flash: size(".text") + size(".rodata") + size(".data"),
            ram: size(".data") + size(".bss"),
            symbols: names.map(|symbol| Ok(symbol.name()?.into())).collect::<Result<_>>()?,
        })
    }
}

/// Each of these chips at each of these levels.
pub fn builds(chips: &[Chip], opts: &[Opt]) -> Vec<(Chip, Opt)> {
    chips.iter().flat_map(|&chip| opts.iter().map(move |&opt| (chip, opt))).collect()
}

impl Program {
    /// The programs that a case is built as.
    pub fn all(case: &'static Case) -> impl Iterator<Item = Self> {
        use Chip::{M0, M4F, Microbit, RV32};
        let builds = match case.kind {
            Kind::Race | Kind::Baseline => builds(&[M4F], &[Opt::Fast]),
            Kind::Job => builds(&[M4F, M0], &Opt::ALL),
            Kind::LongJob => builds(&[M4F], &Opt::ALL),
            Kind::Compact | Kind::Instrument => builds(&[M4F, M0, RV32, Microbit], &Opt::ALL),
            Kind::Single | Kind::Double | Kind::Control(_) => builds(&Chip::ALL, &Opt::ALL),
        };
        builds.into_iter().map(move |(chip, opt)| Self { case, chip, opt })
    }

    fn beside_library(&self, file: &str) -> PathBuf {
        scratch(self.chip.target()).join(self.opt.profile()).join(file)
    }

    fn elf(&self) -> PathBuf {
        self.beside_library(&format!("{}-{:?}.elf", self.case.name, self.chip))
    }

    fn linker(&self) -> Command {
        let [flash, ram, length] = self.chip.memory();
        let mut linker = Command::new(&*LINKER);
        linker.args(["-flavor", "gnu", "--gc-sections", "--threads=1"]);
        linker.arg(format!("--defsym=ORIGIN_OF_FLASH={flash}"));
        linker.arg(format!("--defsym=ORIGIN_OF_RAM={ram}"));
        linker.arg(format!("--defsym=LENGTH_OF_RAM={length}"));
        linker.arg(format!("--defsym=case=case_{}", self.case.name));
        linker.arg("-T").arg(checkout("tests/firmware/cases/link.x"));
        linker.arg(self.beside_library("libcases.a"));
        linker.arg("-o").arg(self.elf());
        linker
    }

    /// Links the case with nothing that it cannot reach.
    pub fn link(&self) -> Result<Image> {
        output(&mut self.linker())?;
        Image::read(&self.elf())
    }

    /// The linker's chain of references from the reset handler to a symbol.
    pub fn path_to(&self, symbol: &str) -> Result<String> {
        let chain = output(self.linker().arg(format!("--why-live={symbol}")))?;
        let links = chain.lines().filter_map(|line| line.rsplit_once(":(")?.1.split(')').next());
        Ok(links.map(|link| format!("\n    from {link}")).collect())
    }

    /// Runs the linked program.
    pub fn run(&self) -> Result<Probe> {
        let mut qemu = command(90, self.chip.emulator());
        qemu.args("-display none -monitor none -serial none -chardev stdio,id=out".split(' '));
        qemu.args(["-semihosting-config", "enable=on,target=native,chardev=out", "-kernel"]);
        let bytes = run(qemu.arg(self.elf())).context("the case failed or faulted")?;
        Probe::from_bytes(&bytes).context("the case sent no report")
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} on the {:?}, built {}", self.case.name, self.chip, self.opt.profile())
    }
}
