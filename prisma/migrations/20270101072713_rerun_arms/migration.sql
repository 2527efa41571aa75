-- AlterTable
ALTER TABLE "Rerun" DROP CONSTRAINT "Rerun_pkey",
ADD COLUMN     "arm" TEXT NOT NULL DEFAULT 'corrected',
ADD COLUMN     "method" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "step" INTEGER,
ALTER COLUMN "correction" DROP NOT NULL;

-- Every rerun so far started from a corrected step.
UPDATE "Rerun" SET step = (correction ->> 'step')::int;

ALTER TABLE "Rerun" ALTER COLUMN "step" SET NOT NULL,
ADD CONSTRAINT "Rerun_pkey" PRIMARY KEY ("runId", "arm", "step", "replay", "method", "attempt");
