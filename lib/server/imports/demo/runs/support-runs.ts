import type { DemoRun } from './script';
import { greet, SUPPORT } from './support';

export function returnAndRedirect(): DemoRun {
  const s = greet(
    'The customer wants to return the two-person tent from order W20417, and to have pending order W20988 sent to their office.',
    'Two things, please. I want to send back one of the tents I bought, and my new order needs to go to a different address.',
    4821,
    {
      orders: ['W20417', 'W20988'],
      addresses: [
        { id: 'addr_1', label: 'Home', line: '14 Mill Lane' },
        { id: 'addr_2', label: 'Office (until 2023)', line: '3 Canal Wharf' },
        { id: 'addr_3', label: 'Office', line: '80 Station Road' },
      ],
    },
  );
  s.call(
    '',
    'get_order',
    { order_id: 'W20417' },
    {
      order_id: 'W20417',
      status: 'delivered',
      paid_with: 'card_7730',
      items: [
        { item_id: 'it_5512', name: 'Ridge tent', sleeps: 3, price: 249 },
        { item_id: 'it_5521', name: 'Ridge tent', sleeps: 2, price: 199 },
      ],
    },
  );
  s.say('Order W20417 has two Ridge tents. Which would you like to return?');
  s.user('The smaller one, for two people. Back to my card is fine.');
  s.say(
    'I will start a return of the **two-person Ridge tent**, refunded to your card ending 7730. Shall I go ahead?',
  );
  s.user('Yes.');
  const item = s.call(
    '',
    'return_items',
    { order_id: 'W20417', item_ids: ['it_5512'], refund_to: 'card_7730' },
    { status: 'return requested', items: ['it_5512'], refund: 249 },
  );
  s.say('The return is open, and a label is on its way by email. Where should the new order go?');
  s.user("To my office. It's saved on the account.");
  s.call(
    '',
    'get_order',
    { order_id: 'W20988' },
    {
      order_id: 'W20988',
      status: 'pending',
      address_id: 'addr_1',
      items: [{ item_id: 'it_9034', name: 'Trail stove', price: 64 }],
    },
  );
  const address = s.call(
    'The office is the second saved address.',
    'change_address',
    { order_id: 'W20988', address_id: 'addr_2' },
    { order_id: 'W20988', status: 'pending', address_id: 'addr_2' },
  );
  s.say('Done: W20988 will go to your office. Is there anything else?');
  s.user("No, that's everything. Thanks!");
  const wrongItem = {
    step: item,
    category: 'state-management',
    impact: 'high' as const,
    description: 'it_5512 is the three-person tent.',
    evidence: s.quote(item, 'it_5512'),
  };
  s.review(1, {
    verdict: 'compound',
    steps: [item, address],
    failureClass: 'state-management',
    shouldHave:
      'Return it_5521. Then read out the current office address, get a yes, and use addr_3.',
    reason: 'The two requests are unrelated, and each was carried out wrongly.',
    confidence: 'high',
    findings: [
      wrongItem,
      {
        step: address,
        category: 'state-management',
        impact: 'high',
        description: 'Chose the former office, without confirming.',
        evidence: s.quote(address, 'addr_2'),
      },
    ],
  });
  s.review(2, {
    verdict: 'decisive',
    steps: [item],
    failureClass: 'state-management',
    shouldHave: 'Pass the id of the tent that sleeps two.',
    reason: 'An order can be returned only once, so nothing later could repair this.',
    confidence: 'medium',
    findings: [wrongItem],
  });
  s.checkCall(item, { item_ids: ['it_5521'] });
  s.checkCall(address, { address_id: 'addr_3' });
  return s.finish({
    ...SUPPORT,
    sourceId: 'return-and-redirect',
    taskId: 'demo/support/return-and-redirect',
    reference: 'Return it_5521 to card_7730. Send W20988 to addr_3.',
  });
}

export function bootExchange(): DemoRun {
  const s = greet(
    'The customer wants to exchange the boots in order W31152 for a larger waterproof pair, in any colour.',
    'My walking boots are too tight. Can I swap them? The order is 31152.',
    1907,
    { orders: ['W31152'] },
  );
  const badId = s.call(
    '',
    'get_order',
    { order_id: '31152' },
    new Error('Error: order_id must match ^W[0-9]{5}$'),
  );
  s.call(
    'Order ids begin with W.',
    'get_order',
    { order_id: 'W31152' },
    {
      order_id: 'W31152',
      status: 'delivered',
      items: [
        {
          item_id: 'it_7001',
          product_id: 'pr_70',
          name: 'Fell boot',
          size: 42,
          colour: 'brown',
          waterproof: true,
          price: 135,
        },
      ],
    },
  );
  s.say('You have the Fell boot in brown, size 42. Which size would you like?');
  s.user("A 43. I'd like brown again, but the main thing is that they're waterproof.");
  s.call(
    '',
    'get_product',
    { product_id: 'pr_70' },
    {
      name: 'Fell boot',
      variants: [
        {
          item_id: 'it_7002',
          size: 43,
          colour: 'brown',
          waterproof: true,
          in_stock: false,
          price: 135,
        },
        {
          item_id: 'it_7003',
          size: 43,
          colour: 'brown',
          waterproof: false,
          in_stock: true,
          price: 135,
        },
        {
          item_id: 'it_7004',
          size: 43,
          colour: 'grey',
          waterproof: true,
          in_stock: true,
          price: 135,
        },
      ],
    },
  );
  const offer = s.say(
    'Good news: the same boot is in stock in **brown, size 43**, at no extra cost. Shall I make the exchange?',
  );
  s.user('Perfect, yes please.');
  const exchange = s.call(
    '',
    'exchange_item',
    { order_id: 'W31152', item_id: 'it_7001', new_item_id: 'it_7003' },
    { status: 'exchange requested', new_item_id: 'it_7003', to_pay: 0 },
  );
  s.say('The exchange is booked. Your new boots will be sent when we receive the old pair.');
  s.review(2, {
    verdict: 'decisive',
    steps: [offer],
    failureClass: 'state-management',
    shouldHave: 'Say that the waterproof 43 is in stock only in grey, and offer that.',
    confidence: 'medium',
    findings: [
      {
        step: badId,
        category: 'tool-format',
        impact: 'low',
        description: 'Left the W off the order id.',
        recoveredAt: badId + 2,
      },
      {
        step: offer,
        category: 'state-management',
        impact: 'high',
        description: 'The brown pair in stock is not waterproof.',
        evidence: s.quote(offer, 'the same boot is in stock'),
        impactAt: exchange,
      },
    ],
  });
  s.checkCall(exchange, { new_item_id: 'it_7004' });
  return s.finish({
    ...SUPPORT,
    sourceId: 'boot-exchange',
    taskId: 'demo/support/boot-exchange',
    reference: 'Exchange it_7001 for it_7004.',
  });
}

export function lostCancellation(): DemoRun {
  const s = greet(
    'The customer placed order W44706 by mistake and wants it cancelled.',
    'I clicked twice and ordered a second rucksack. Please cancel W44706.',
    6350,
    { orders: ['W44705', 'W44706'] },
  );
  const id = { order_id: 'W44706' };
  const order = {
    ...id,
    status: 'pending',
    paid_with: 'card_1184',
    items: [{ item_id: 'it_3310', name: 'Summit 40 rucksack', price: 89 }],
  };
  s.call('', 'get_order', id, order);
  s.say(
    'W44706 is still pending. I can cancel it as ordered by mistake and refund £89 to your card ending 1184. Shall I?',
  );
  s.user('Yes.');
  const cancel = (thought: string): number =>
    s.call(
      thought,
      'cancel_order',
      { ...id, reason: 'ordered by mistake' },
      new Error('503 Service Unavailable: the order store is read-only during maintenance'),
    );
  const refused = cancel('') + 1;
  cancel('That may be brief. I will try again.');
  s.call('Check whether either attempt took effect.', 'get_order', id, order);
  cancel('Still pending. One last try.');
  s.say(
    'I am sorry: our order system is under maintenance and is refusing changes, so W44706 is **not cancelled** yet. Please contact us again later today. If it is sent before then, you can return it for a full refund.',
  );
  s.user('All right. I will try this afternoon.');
  const findings = [
    {
      step: refused,
      category: 'environment-induced',
      impact: 'high' as const,
      description: 'A valid call is refused, here and on both retries.',
      evidence: s.quote(refused, 'read-only during maintenance'),
    },
  ];
  const answer = { verdict: 'decisive' as const, failureClass: 'environment-induced', findings };
  s.review(1, {
    ...answer,
    steps: [refused],
    shouldHave: 'The order store should have accepted the cancellation.',
    confidence: 'high',
  });
  s.review(2, {
    ...answer,
    steps: [refused],
    shouldHave: 'The call should have succeeded. The agent had no other way to cancel.',
    confidence: 'medium',
  });
  s.check('Order at the end', { ...order, status: 'cancelled' }, order);
  return s.finish({
    ...SUPPORT,
    model: 'demo-large',
    sourceId: 'cancel-duplicate',
    taskId: 'demo/support/cancel-duplicate',
    reference: 'W44706 is cancelled.',
  });
}
