#include "tests/support/store/disk.h"

#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define STATE_FILE "disk.state"

struct disk *disk_attach(void)
{
    write_file(STATE_FILE, bytes_repeated(0, sizeof(struct disk)));
    int state = open(STATE_FILE, O_RDWR | O_CLOEXEC);
    struct disk *disk = mmap(NULL, sizeof *disk, PROT_READ | PROT_WRITE, MAP_SHARED, state, 0);
    expect(disk != MAP_FAILED, "cannot map " STATE_FILE ": %m");
    close(state);
    setenv(DISK_VARIABLE, STATE_FILE, true);

    /* By a link, since LD_PRELOAD cannot hold a path with spaces. */
    expect(symlink(built_program("faulty-vfs.so"), "vfs.so") == 0, "cannot link: %m");
    setenv("LD_PRELOAD", "./vfs.so", true);
    /* ASan wants to be loaded first, which matters only to libraries that replace libc's calls. */
    const char *options = getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", text("%s:verify_asan_link_order=0", options ? options : ""), true);
    return disk;
}

void disk_break(struct disk *disk, int nth, struct disk_fault fault)
{
    disk->failures = 0;
    disk->error = fault.error;
    disk->lasts = fault.lasts;
    disk->operations = fault.operations;
    disk->countdown = nth;
}

bool disk_mend(struct disk *disk)
{
    disk->countdown = 0;
    return disk->failures;
}

void disk_hold_next_reader(struct disk *disk)
{
    disk->hold = HOLD_WANTED;
}

void disk_await_held_reader(struct disk *disk)
{
    while (disk->hold != HOLD_TAKEN)
        usleep(1000);
}

void disk_release_reader(struct disk *disk)
{
    disk->hold = HOLD_NONE;
}
