-- CreateTable
CREATE TABLE "ConstraintFile" (
    "projectId" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConstraintFile_pkey" PRIMARY KEY ("projectId","revision")
);

-- AddForeignKey
ALTER TABLE "ConstraintFile" ADD CONSTRAINT "ConstraintFile_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
