-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "unseenReason" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Ruling" ADD COLUMN     "unseenReason" BOOLEAN NOT NULL DEFAULT false;

-- The form showed a reason only for verdicts without steps, yet stored it for any.
UPDATE "Review" SET "unseenReason" = true
WHERE origin = 'person' AND answer->'steps' <> '[]' AND answer->>'reason' ~ '\S';

UPDATE "Ruling" SET "unseenReason" = true
WHERE origin = 'person' AND answer->'steps' <> '[]' AND answer->>'reason' ~ '\S';
