#include "tests/support/store/rig.h"

struct letter {
    struct task task;
    char name;
};

static char order[8];
static sem_t finished;

static void note_letter(struct task *task, const struct worker *worker)
{
    (void)worker;
    order[strlen(order)] = CONTAINER(task, struct letter, task)->name;
    sem_post(&finished);
}

static bool submit(struct rig *rig, char name, micros due)
{
    struct letter *letter = scratch(sizeof *letter);
    *letter = (struct letter){{.run = note_letter, .due = due}, name};
    struct fault err;
    return workers_submit(rig->tile_workers, &letter->task, &err);
}

TEST(the_earliest_task_goes_first_and_equals_keep_their_order)
{
    struct rig *rig = rig_start((struct rig_options){.workers = 1, .queue_limit = 5});
    sem_init(&finished, 0, 0);
    hold_renders();
    ask_for(rig, tile_spec(0, 0, 0));
    await_held_render();

    ck_assert(submit(rig, 'b', 20) && submit(rig, 'e', 30) && submit(rig, 'a', 10));
    ck_assert(submit(rig, 'c', 20) && submit(rig, 'd', 20));
    ck_assert(!submit(rig, 'x', 0));
    ck_assert_uint_eq(workers_queued(rig->tile_workers), 5);

    release_renders();
    for (int i = 0; i < 5; i++)
        sem_wait(&finished);
    ck_assert_str_eq(order, "abcde");
}
