/* The suite defines ORIGIN_OF_FLASH, ORIGIN_OF_RAM, LENGTH_OF_RAM and `case`.
   QEMU loads .data and clears .bss. */
ENTRY(reset)

PHDRS
{
  flash PT_LOAD;
  data PT_LOAD;
  bss PT_LOAD;
}

SECTIONS
{
  .text ORIGIN_OF_FLASH : { KEEP(*(.start)) *(.text .text.*) } :flash
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .data ORIGIN_OF_RAM : { *(.data .data.* .sdata .sdata.*) } :data
  .bss : { *(.bss .bss.* .sbss .sbss.*) } :bss
  bottom_of_stack = ALIGN(4);
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.* .eh_frame) }
}

top_of_stack = ORIGIN_OF_RAM + LENGTH_OF_RAM;
