// What formats use of the one reader of messages.
export { callPart, contentParts, joinedText, resultParts } from './parts';
export { chatSteps, contentStep, isChatList, isChatMessage } from './steps';
export { chatTools } from './tools';
export { roleOf } from './turns';
