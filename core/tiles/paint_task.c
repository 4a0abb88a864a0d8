#include "core/tiles/paint_task.h"

void paint_task_run(struct task *task, const struct worker *worker)
{
    struct paint_task *own = CONTAINER(task, struct paint_task, task);
    struct supply *supply = worker->painter->supply = own->supply;
    if (supply)
        supply->is_short = false;
    bool ok = own->paint(own, worker);
    worker->painter->supply = NULL;
    if (supply && supply->is_short)
        supply->fetch(supply, own);
    else
        own->finish(own, ok);
}

void paint_task_resume(struct paint_task *task, const struct fault *failure)
{
    task->task.run = paint_task_run;
    *task->err = failure ? *failure : (struct fault){0};
    if (failure || !workers_submit(task->workers, &task->task, task->err))
        task->finish(task, false);
}
