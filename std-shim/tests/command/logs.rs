//! Bytes as serial logs show them.

use super::*;

type Style = fn(usize, &[u8]) -> String;

fn joined(bytes: &[u8], spell: fn(&u8) -> String, between: &str) -> String {
    bytes.iter().map(spell).collect::<Vec<_>>().join(between)
}

fn hex(bytes: &[u8], between: &str) -> String {
    joined(bytes, |byte| format!("{byte:02x}"), between)
}

fn characters(bytes: &[u8]) -> String {
    let shown = |&byte: &u8| {
        if (32..127).contains(&byte) { byte as char } else { '.' }
    };
    bytes.iter().map(shown).collect()
}

/// Ways to print the `i`th line.
const STYLES: [Style; 19] = [
    |_, b| hex(b, ""),
    |_, b| hex(b, " ").to_uppercase(),
    |i, b| format!("12:00:{:02}.{i:03} -> {}", i % 60, hex(b, " ")),
    |i, b| format!("12:00:{:02} {}", i % 60, hex(b, ":")),
    |i, b| format!("[2027-01-02 12:00:01.{i:03}] {}", hex(b, "-").to_uppercase()),
    |i, b| format!("{} {}", 100_000 + i, hex(b, "")),
    |i, b| format!("{} {}", i % 100, hex(b, " ")),
    |_, b| format!("frame {} ", joined(b, |byte| format!("{byte:X}"), " ")),
    |i, b| format!("0.{i:06} [INFO ] frame {b:?} (src/main.rs:42)"),
    |_, b| format!("[INFO ] {b:x?}"),
    |i, b| format!("\x1b[32mINFO\x1b[0m  [{i}] {b:02X?}\n└─ app::main @ src/main.rs:42"),
    |_, b| format!("[INFO ] [{}]", joined(b, |byte| format!("{byte:#x}"), ", ")),
    |_, b| format!("{b:#04x?}"),
    |_, b| format!("INFO  b\"{}\"", b.escape_ascii()),
    |i, b| format!("\x1b[0;32mI ({i}) uplink: {} \x1b[0m", hex(b, " ")),
    |i, b| format!("{:08x}  {}  |{}|", 16 * i, hex(b, " "), characters(b)),
    |i, b| {
        let pairs: Vec<_> = b.chunks(2).map(|pair| hex(pair, "")).collect();
        format!("{:08x}: {}  {}", 16 * i, pairs.join(" "), characters(b))
    },
    |i, b| format!("{{\"port\": {}, \"data\": \"{}\", \"rssi\": -81}}", i % 9, hex(b, "")),
    |i, b| format!("{i},{},ok", hex(b, "")),
];

fn log(bytes: &[u8], width: usize, style: Style, between: &str) -> String {
    let lines = bytes.chunks(width).enumerate();
    lines.map(|(i, chunk)| style(i, chunk) + "\n" + between).collect()
}

fn assert_reads(log: &[u8], summary: &Summary<f32, 2>) {
    let (ran, start) =
        (run(&["--json"], &[log]), String::from_utf8_lossy(&log[..log.len().min(200)]));
    assert_eq!((ran.code, ran.notes.lines().count()), (0, 1), "{start}\n{}", ran.notes);
    assert!(ran.shows(summary));
}

#[test]
fn every_style_is_read_whole_or_split_over_lines() {
    let summary = device();
    let frames = [estimates(&summary, 0), estimates(&summary, 1)].concat();
    for style in STYLES {
        for (bytes, width) in
            [(&frames, 1_000), (&frames, 16), (&framed(&summary), 16), (&bare(&summary), 32)]
        {
            assert_reads(log(bytes, width, style, "").as_bytes(), &summary);
        }
    }
}

#[test]
fn other_lines_may_come_between_the_parts_of_a_frame() {
    let summary = device();
    let chatter = "[WARN ] adc 12 34 [1, 2, 3] dead beef\n\nbattery at 87\n";
    for style in [0, 1, 2, 7, 8, 11, 13, 14].map(|i| STYLES[i]) {
        assert_reads(log(&framed(&summary), 24, style, chatter).as_bytes(), &summary);
    }
}

#[test]
fn line_endings_spaces_and_encodings_do_not_matter() {
    let summary = device();
    let text = log(&framed(&summary), 32, STYLES[8], "température 21 °C\n");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        text.replace('\n', "\r").into_bytes(),
        text.replace(' ', "\u{a0}").into_bytes(),
        [b"\xff\x00\xc1\xa5 noise at reset\n", text.as_bytes()].concat(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
    ] {
        assert_reads(&bytes, &summary);
    }
}

#[test]
fn a_gateway_may_strip_the_zeros_or_the_framing() {
    let summary = device();
    let (mut stripped, mut unframed) = (String::new(), String::new());
    for sequence in 0..3 {
        let mut frame = estimates(&summary, sequence);
        stripped += &format!("rx {}\n", hex(&frame[1..frame.len() - 1], ""));
        unframed += &format!("rx {}\n", hex(chainless::snapshot::unframe(&mut frame).unwrap(), ""));
    }
    for log in [stripped, unframed] {
        assert_reads(log.as_bytes(), &summary);
        assert_eq!(run(&["--each"], &[log.as_bytes()]).out.matches("estimate frame").count(), 3);
    }
}

#[test]
fn a_damaged_line_is_named_and_the_rest_are_read() {
    let summary = device();
    let mut lines = [0, 1, 2].map(|i| format!("[INFO ] {:?}\n", estimates(&summary, i)));
    lines[1].replace_range(60..70, "");
    let ran = run(&["--json"], &[lines.concat().as_bytes()]);
    assert!(ran.shows(&summary));
    for note in ["line 2: passed over", "frame 1 is missing", "line 3: showing estimate frame 2"] {
        assert!(ran.notes.contains(note), "{}", ran.notes);
    }
}

#[test]
fn hex_with_neither_padding_nor_spaces_is_refused_with_advice() {
    let text = joined(&estimates(&device(), 0), |byte| format!("{byte:X}"), "");
    let ran = run(&[], &[text.as_bytes()]);
    assert_eq!(ran.code, 3);
    assert!(ran.notes.contains("two digits"), "{}", ran.notes);
}
