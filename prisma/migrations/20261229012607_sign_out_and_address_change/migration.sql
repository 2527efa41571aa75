-- AlterTable
ALTER TABLE "User" ADD COLUMN     "emailUnproven" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "EndedSignIn" (
    "id" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "EndedSignIn_pkey" PRIMARY KEY ("id")
);
