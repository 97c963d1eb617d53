export const tour = () => ({
  calls: [
    ['get_current_time', { timezone: 'Europe/Lisbon' }],
    [
      'convert_time',
      { source_timezone: 'New York', time: '01:30', date: '2026-11-01', target_timezone: 'Asia/Kathmandu' },
    ],
    ['add_duration', { business_days: 3, hours: 1.5 }],
    ['get_time_difference', { start: '2027-01-01', end: '2027-03-01T12:00Z' }],
    ['list_clock_changes', { timezone: 'Sydney' }],
    ['list_occurrences', { rule: 'FREQ=WEEKLY;BYDAY=MO', timezone: 'Seattle' }],
    ['find_meeting_slots', { participants: [{ timezone: 'London' }, { timezone: 'New York' }] }],
  ],
});
