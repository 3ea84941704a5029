/* The whole file: an ELF header, one program header, and the game's code. There are no sections
   and no symbols, because the kernel reads neither. */
ENTRY(_start)

SECTIONS {
  /DISCARD/ : {
    *(.eh_frame* .note* .comment)
    /* GNU ld would keep these unused functions. Without the second, code that can panic does not link. */
    *(.text.*rust_probestack .text.*rust_begin_unwind)
  }

  /* Low, so that the game's addresses fit in 32 bits. */
  . = 0x400000;

  .file : SUBALIGN(1) {
    file_start = .;

    LONG(0x464c457f)                   /* "\x7fELF" */
    BYTE(2) BYTE(1) BYTE(1) BYTE(0)    /* 64-bit, little-endian, version 1, System V */
    QUAD(0)                            /* padding */
    SHORT(2) SHORT(62) LONG(1)         /* an executable, x86-64, version 1 */
    QUAD(_start)                       /* entry point */
    QUAD(64) QUAD(0)                   /* offsets of the program and section headers */
    LONG(0) SHORT(64)                  /* flags, size of this header */
    SHORT(56) SHORT(1)                 /* one program header */
    SHORT(0) SHORT(0) SHORT(0)         /* no section headers */

    LONG(1) LONG(7)                    /* a segment to load: read, write and execute */
    QUAD(0) QUAD(file_start)           /* its offset and address */
    *(.entry)                          /* its physical address, which may hold anything */
    entry_end = .;
    QUAD(file_end - file_start)        /* its size in the file */
    QUAD(memory_end - file_start)      /* its size in memory, where the rest is zeros */
    QUAD(4096)                         /* its alignment */

    *(.text* .rodata* .data*)
    file_end = .;
  }

  .bss (NOLOAD) : {
    *(.bss*)
    memory_end = .;
  }
}

ASSERT(entry_end - _start == 8, "the entry point must be exactly 8 bytes")
