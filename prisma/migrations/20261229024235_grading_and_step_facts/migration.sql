-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "grading" JSON;

-- CreateTable
CREATE TABLE "StepFact" (
    "runId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "value" JSONB NOT NULL,
    "importId" TEXT,

    CONSTRAINT "StepFact_pkey" PRIMARY KEY ("runId","number","name")
);

-- AddForeignKey
ALTER TABLE "StepFact" ADD CONSTRAINT "StepFact_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;
