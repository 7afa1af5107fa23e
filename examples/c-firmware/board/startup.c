#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

extern char data_start[], data_end[], data_in_flash[], bss_start[], bss_end[], top_of_stack[];
void initialise_monitor_handles(void);
int main(void);

void reset(void) {
#ifdef __ARM_FP
    /* These bits of CPACR turn the FPU on. */
    *(volatile uint32_t *)0xe000ed88 |= 0xfu << 20;
    __asm__ volatile("dsb\n isb");
#endif
    memcpy(data_start, data_in_flash, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    initialise_monitor_handles();
    int status = main();
    fflush(stdout);
    _exit(status);
}

static void fault(void) { _exit(70); }

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void);
} vectors = {top_of_stack, {reset, fault, fault}};
