MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(reset)

SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx .ARM.exidx.*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  .bss : ALIGN(8) { bss_start = .; *(.bss .bss.* COMMON) bss_end = .; } > RAM
  /* Where newlib's printf finds its heap. chainless uses none. */
  end = ALIGN(8);
}

data_in_flash = LOADADDR(.data);
top_of_stack = ORIGIN(RAM) + LENGTH(RAM);
