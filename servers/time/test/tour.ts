export const tour = () => ({
  calls: [
    ['get_current_time', { timezone: 'Europe/Lisbon' }],
    ['convert_time', { source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Kathmandu' }],
  ],
});
